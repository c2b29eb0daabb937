/* An answer that is spread over several files, built as its author would build it. */
#include "classroom.h"
#include "intake/companions.h"
#include "intake/links.h"

static const char *listed(const Strings *strings) {
    return strings_join(strings, " ");
}

Test(links, are_read_from_declarations) {
    Links links = links_of(
        "#define SIZE 4\n#define CALL() by_macro(1)\nvoid by_macro(int);\nvoid unused(int);\n"
        "extern \"C\" { int in_c(void); }\nextern __constant__ float table[SIZE];\n"
        "namespace { int hidden = 1; }\nnamespace open { int shown{2}; }\nconst int block = 256;\n"
        "struct Timer { Timer(int); void stop() { ticks++; } int ticks; };\n"
        "template <int N, class T = int> __global__ void __launch_bounds__(1, 2) k(T *a, int n) "
        "{}\n"
        "static int twice(int x);\nstatic int twice(int x) { return in_c() + table[x]; }\n"
        "inline int small() { Timer timer(1); return twice(2); }\nint twice(int, int);\n");
    cr_expect_str_eq(listed(&links.needed), "by_macro/0 in_c/0 table/ Timer/0 twice/1");
    cr_expect_str_eq(listed(&links.exported), "shown/ k/1");
    cr_expect_str_eq(listed(&links.private), "hidden block twice");
    cr_expect_str_eq(listed(&links.macros), "SIZE CALL");
}

TestSuite(several_files, .init = use_two_labs);

static const char *round_trip(void) {
    return strstr(RIGHT, "extern \"C\" cudaError_t round");
}

static const char *twice(void) {
    return alloc_substring(RIGHT, strlen(RIGHT) - strlen(round_trip()));
}

/* Each has its own static names, macros, unguarded header, `main` and public helper. */
static void write_separate_files(void) {
    const char *both = "#include \"shape.h\"\n#ifndef FACTOR\n#define FACTOR %d\n#endif\n"
                       "static __device__ int scale(int x) { return FACTOR * x; }\n"
                       "int main() { return 1; }\nint helper() { return FACTOR; }\n";
    temp_file("class/apart/shape.h", "struct Shape { int n; };\nint blocks(Shape shape);\n");
    temp_file("class/apart/" ONE ".cu",
              alloc_format("%s__global__ void idle(int *a) { *a = scale(1); }\n%s",
                           replaced(both, "%d", "7"), round_trip()));
    temp_file("class/apart/kernels.cu",
              alloc_format("%s%s", replaced(both, "%d", "2"),
                           replaced(replaced(twice(), "2 * in[i]", "scale(in[i])"),
                                    "(n + 255) / 256", "blocks({n}) * (helper() == 2)")));
    temp_file("class/apart/lib/shape.cpp",
              "#include \"../shape.h\"\nint blocks(Shape shape) { return (shape.n + 255) / 256; }");
    temp_file("class/apart/scratch.cu", "this is not even CUDA");
}

static void write_files_that_share_device_code(void) {
    temp_file("class/linked/math.cuh",
              "#pragma once\n__device__ int scale(int);\nextern __constant__ int factor;\n");
    temp_file("class/linked/math.cu",
              "#include \"math.cuh\"\n#define STEP 0\nstatic const int zero = 0;\n"
              "__constant__ int factor = 1;\n__device__ int scale(int x) { return 2 * x + zero; }");
    temp_file("class/linked/" ONE ".cu",
              alloc_format("#include \"math.cuh\"\n#ifndef STEP\n#define STEP 1\n#endif\n"
                           "static const int zero = 0;\n%s",
                           replaced(RIGHT, "2 * in[i]", "scale(in[i]) * factor * STEP + zero")));
}

Test(several_files, are_compiled_apart_and_linked) {
    write_separate_files();
    write_files_that_share_device_code();
    Run run = GRADE("class");
    assert_status(run, 0);
    assert_columns("apart 100 " ONE ".cu; linked 100 " ONE ".cu; ", "student", "score", "file");
    char *unused = fields_join(json_object_get(stored_record("apart", ONE), "unused"));
    cr_expect_str_eq(unused, "scratch.cu");
}

Test(several_files, show_a_mistake_in_the_file_that_has_it) {
    temp_file("class/a/" ONE ".cu", round_trip());
    temp_file("class/a/kernels.cu", replaced(twice(), "i < n", "i <= n"));
    GRADE("class");
    const json_t *record = stored_record("a", ONE);
    assert_record(record, "graded", 40);
    cr_expect_str_eq(field_text(json_array_get(json_object_get(record, "findings"), 0), "file"),
                     "kernels.cu");
}

Test(several_files, need_a_person_if_two_could_be_linked) {
    forbid_compiling();
    temp_file("class/a/" ONE ".cu", alloc_format("int blocks(int);\n%s",
                                                 replaced(RIGHT, "(n + 255) / 256", "blocks(n)")));
    temp_file("class/a/new.cu", "int blocks(int n) { return (n + 255) / 256; }");
    temp_file("class/a/old.cu", "int blocks(int n) { return n / 256; }");
    GRADE("class");
    assert_columns("- " ONE ".cu needs `blocks`, which both new.cu and old.cu define; ", "score",
                   "reason");
}

static const char *files_checked_with(const char *path) {
    Course course;
    Source source;
    Error error;
    cr_assert(course_load(&course, temp_path("course"), &error) &&
              source_load(&source, path, path_name(path), &error));
    companions_add_from_disk(&source, course.labs.items, path);
    Strings names = {0};
    for (size_t i = 0; i < source.files.count; i++)
        STRINGS_ADD(&names, source.files.items[i].name);
    return listed(&names);
}

Test(several_files, are_checked_together_unless_the_folder_holds_other_answers) {
    const char *path =
        temp_file("work/a.cu", alloc_format("int help();\nint x = help();\n%s", twice()));
    temp_file("work/b.cu", round_trip());
    temp_file("work/help.cpp", "int help() { return 1; }");
    cr_expect_str_eq(files_checked_with(path), "a.cu b.cu help.cpp");
    temp_file("work/draft.cu", WRONG);
    cr_expect_str_eq(files_checked_with(path), "a.cu help.cpp");
}

Test(several_files, do_not_include_the_students_own_test) {
    forbid_compiling();
    temp_file("class/a/" ONE ".cu", RIGHT);
    temp_file("class/a/lab1-test.cu",
              "cudaError_t twice(const int *, int *, int);\nint main() { twice(0, 0, 0) }");
    GRADE("class");
    assert_columns("100 " ONE ".cu; ", "score", "file");
}

Test(several_files, get_no_zero_for_a_definition_that_an_unused_file_may_have) {
    temp_file("class/a/" ONE ".cu", alloc_format("int blocks(int);\n%s",
                                                 replaced(RIGHT, "(n + 255) / 256", "blocks(n)")));
    temp_file("class/a/other.cu", "#define NAME blo##cks\nint NAME(int n) { return n; }");
    GRADE("class");
    assert_no_verdict(stored_record("a", ONE), "needs-review", "lacks a definition");
    /* The message may have any words. */
    shell("sed -i -E 's/(\"message\": ?\")[^\"]*/\\1reworded/' out/store/runs/*.json");
    GRADER("rescore", "out");
    assert_no_verdict(stored_record("a", ONE), "needs-review", "lacks a definition");
    /* An older run has only its message. */
    shell("sed -i 's/lacks_definition/unknown/; s/reworded/`blocks(int)` is used but never "
          "defined/' out/store/runs/*.json");
    GRADER("rescore", "out");
    assert_no_verdict(stored_record("a", ONE), "needs-review", "lacks a definition");
}
