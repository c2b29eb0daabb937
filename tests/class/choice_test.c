/* Which of a student's files is the answer. Nothing is compiled here. */
#include <unistd.h>

#include "classroom.h"
#include "course/lab_reader.h"
#include "intake/download.h"
#include "intake/hand_in.h"
#include "intake/identify.h"
#include "system/fields.h"

TestSuite(choice, .init = use_two_labs);

static json_t *hand_ins_of(const char *path, const char *only) {
    static Course course;
    Listing listing;
    Attempts attempts;
    Error error;
    temp_file("blobs/.keep", "");
    cr_assert(course_load(&course, temp_path("course"), &error) &&
                  listing_read(&listing, temp_path(path), "", &error) &&
                  attempts_find(&attempts, &listing, &course, &error),
              "%s", error.message);
    const Lab *lab = only ? course_find(&course, only, &error) : NULL;
    return json_object_get(
        download_read(&attempts, &(DownloadRequest){&course, lab, NULL, temp_path("blobs"), 1},
                      &error),
        "hand_ins");
}

/* The files to compile, or "review: why", or "nothing". */
static const char *outcome(const json_t *hand_in) {
    cr_assert(hand_in != NULL);
    if (!hand_in_files(hand_in))
        return hand_in_is_empty(hand_in)
                   ? "nothing"
                   : alloc_format("review: %s", field_text(hand_in, "problem"));
    Text names = {0};
    EACH_JSON(file, hand_in_files(hand_in))
        text_format(&names, "%s%s", file_index > 0 ? " + " : "", field_text(file, "name"));
    return text_string(&names);
}

static const char *chosen_in(const char *path) {
    return outcome(json_array_get(hand_ins_of(path, ONE), 0));
}

/* Of one student with those files. */
static const char *chosen_from(const char *const *files) {
    shell("rm -rf class");
    for (; *files; files += 2)
        temp_file(path_join("class/student", files[0]).text, files[1]);
    return chosen_in("class");
}

#define expect_choice(expected, ...)                                                               \
    do {                                                                                           \
        const char *got = chosen_from(LIST(__VA_ARGS__));                                          \
        cr_expect_str_eq(got, (expected), "got: %s", got);                                         \
    } while (0)

static const char *skeleton(void) {
    return read_text(temp_path("course/labs/" ONE "/" ONE ".cu"));
}

Test(choice, finds_an_answer_under_any_name) {
    expect_choice("deep/er/x.cu", "deep/er/x.cu", RIGHT, "hello.cu", "int main() {}");
    expect_choice("answer.txt", "answer.txt", RIGHT, "notes.txt", "twice as fast");
    expect_choice("answer.cpp", "answer.cpp", RIGHT, ONE ".cu", skeleton());
    expect_choice("answer", "answer", RIGHT);
    expect_choice("lab1.cu", "lab1.cu", "garbled", "hello.cu", "int main() {}");
    expect_choice("x.cu", "x.cu", "garbled");
    expect_choice("nothing", "notes.md", "", "x.cu", RIGHT_TWO);
}

Test(choice, believes_the_functions_over_the_name) {
    expect_choice(TWO ".cu", TWO ".cu", RIGHT);
    expect_choice("kernels.cu", ONE ".cu", "int main() {}", "kernels.cu", RIGHT);
}

Test(choice, sees_no_rival_in_junk_a_copy_or_the_skeleton) {
    expect_choice("mine.cu", ONE ".cu", skeleton(), "mine.cu", RIGHT, "old/mine.cu",
                  replaced(RIGHT, "\n", "\r\n"), "mine.cu~", WRONG, "mine.cu.bak", WRONG,
                  "._mine.cu", WRONG, "__MACOSX/mine.cu", WRONG, ".ipynb_checkpoints/mine.cu",
                  WRONG, "answers.txt", WRONG);
    expect_choice(ONE ".cu", ONE ".cu", skeleton());
}

Test(choice, prefers_the_labs_own_name_and_says_so) {
    expect_choice(ONE ".cu", ONE ".cu", RIGHT, "scratch.cu", WRONG);
    assert_contains(json_dumps(hand_ins_of("class", ONE), 0), "was graded, and not scratch.cu");
    assert_contains(json_dumps(hand_ins_of("class", ONE), 0), "is the course's own solution");
}

Test(choice, never_guesses_between_two_answers) {
    expect_choice("review: 2 files could be the answer: a.cu, b.cu", "a.cu", RIGHT, "b.cu", WRONG);
    expect_choice("review: 2 files could be the answer: " ONE " (1).cu, " ONE ".cu", ONE ".cu",
                  RIGHT, ONE " (1).cu", WRONG);
    expect_choice("review: 2 files could be the answer: " ONE ".cu, old/" ONE ".cu", ONE ".cu",
                  RIGHT, "old/" ONE ".cu", WRONG);
    expect_choice("review: 2 files could be the answer: " ONE ".cu, whole.cu", ONE ".cu",
                  strstr(RIGHT, "extern \"C\" cudaError_t round"), "whole.cu", RIGHT);
}

Test(choice, leaves_what_may_hide_an_answer_to_a_person) {
    expect_choice("review: work.ipynb may hold the answer, but is not a source file", "work.ipynb",
                  RIGHT, ONE ".cu", skeleton());
    expect_choice("review: work.zip cannot be unpacked: it is not an archive", "work.zip", "text");
    cr_assert(symlink(temp_file("elsewhere.cu", RIGHT), temp_path("class/student/a.cu")) == 0);
    cr_expect_str_eq(chosen_in("class"), "review: a.cu is a link, which is not followed");
    shell("rm class/student/*; cp /bin/true class/student/a.cu");
    cr_expect_str_eq(chosen_in("class"), "review: a.cu is not a text file");
    shell("truncate -s 1048577 class/student/a.cu");
    cr_expect_str_eq(chosen_in("class"), "review: a.cu is larger than 1 MiB");
}

Test(choice, brings_the_students_own_headers) {
    expect_choice("src/a.cu + common/x.h + common/y.h", "src/a.cu",
                  alloc_format("#include \"../common/x.h\"\n%s", RIGHT), "common/x.h",
                  " # include \"y.h\"", "common/y.h", "", "other/y.h", "no");
    expect_choice("main.cu + parts.cu", "main.cu", "#include \"parts.cu\"", "parts.cu", RIGHT);
    expect_choice("review: a.cu includes \"x.h\", which could be p/x.h or q/x.h", "a.cu",
                  alloc_format("#include \"x.h\"\n%s", RIGHT), "p/x.h", "1", "q/x.h", "2");
    temp_file("class/zclassmate/secret.h", "");
    temp_file("class/student/a.cu", alloc_format("#include \"../zclassmate/secret.h\"\n%s", RIGHT));
    cr_expect_str_eq(chosen_in("class"), "a.cu");
}

Test(choice, undoes_canvass_renaming) {
    const char *source = alloc_format("#include \"inc/x.h\"\n%s", RIGHT);
    cr_expect_str_eq(chosen_in(ZIP("a.zip", "s_101_9001_lab.cu", WRONG, "s_101_9002_lab-1.cu",
                                   source, "s_101_9003_x-2.h", "")),
                     "lab-1.cu + x-2.h");
    assert_contains(chosen_in(ZIP("b.zip", "s_101_9001_a.cu", WRONG, "s_101_9002_b.cu", RIGHT)),
                    "review: 2 files");
}

Test(choice, grades_one_file_for_both_labs_that_it_answers) {
    temp_file("class/student/all.cu", alloc_format("%s%s", RIGHT, RIGHT_TWO));
    json_t *hand_ins = hand_ins_of("class", NULL);
    cr_assert(json_array_size(hand_ins) == 2);
    EACH_JSON(hand_in, hand_ins)
        cr_expect_str_eq(outcome(hand_in), "all.cu");
    shell("mv class/student/all.cu class/student/" TWO ".cu");
    cr_expect(json_array_size(hand_ins_of("class", NULL)) == 1,
              "last week's parts are only left over");
}

Test(choice, asks_about_a_file_that_fits_neither_of_two_labs) {
    temp_file("class/a/x.cu", "garbled");
    temp_file("class/b/x.cu", RIGHT);
    temp_file("class/b/y.cu", RIGHT_TWO);
    cr_expect_str_eq(outcome(json_array_get(hand_ins_of("class", NULL), 0)),
                     "review: x.cu matches no lab");
}

Test(choice, keeps_names_apart_that_are_not_utf8) {
    temp_file("class/b\xe4r/a.cu", RIGHT);
    temp_file("class/b\xf6r.cu", RIGHT);
    const char *all = json_dumps(hand_ins_of("class", NULL), 0);
    assert_contains(all, "\"id\": \"b\xc3\xa4r\"");
    assert_contains(all, "\"id\": \"b\xc3\xb6r\"");
}

Test(choice, finds_nothing_of_the_students_in_an_untouched_workspace) {
    temp_file("course/handouts/" ONE ".md", "Write `twice`, with a `__global__` function.");
    temp_file("course/handouts/" TWO ".md", "Unlike `twice`, it needs no `__global__` function.");
    Run init = GRADER("init", "class/student");
    assert_status(init, 0);
    const json_t *hand_in = json_array_get(hand_ins_of("class", ONE), 0);
    cr_assert_str_eq(outcome(hand_in), ONE ".cu", "%s", outcome(hand_in));
    EACH_JSON(file, json_object_get(hand_in, "written"))
        cr_assert_str_eq(field_text(file, "name"), "answers.md");
}

Test(choice, asks_about_a_notebook_that_is_too_large_to_read) {
    cr_assert(truncate(temp_file("class/student/work.ipynb", ""), 2 << 20) == 0);
    cr_assert_str_eq(chosen_in("class"), "review: work.ipynb is larger than 1 MiB");
}

Test(choice, knows_a_program_by_its_skeletons_kernel) {
    use_giving_lab("unused");
    temp_file("giving/labs/" GIVING "/" GIVING ".cu",
              "__global__ void add(int *p)\r\n{}\r\nint main()\r\n{}\r\n");
    Course course;
    Error error;
    cr_assert(course_load(&course, temp_path("giving"), &error), "%s", error.message);
    cr_expect(
        identify(&course, "template.cu", "__global__ void add(int *p) { ++*p; } int main() {}"));
    cr_expect_null(identify(&course, "kernel.cu", "__global__ void add(int *p) { ++*p; }"));
    cr_expect_null(identify(&course, "other.cu", "__global__ void other() {} int main() {}"));
}

Test(choice, takes_a_labs_sources_from_a_folder) {
    use_giving_lab("unused");
    shell("cd giving/labs/" GIVING "; mkdir -p lib/more; touch lib/a.cpp lib/a.h lib/more/b.cu; "
          "sed -i s/numbers.cpp/lib/ lab.yaml");
    Lab lab;
    Error error;
    cr_assert(lab_load(&lab, temp_path("giving"), GIVING, &error), "%s", error.message);
    cr_assert_str_eq(strings_join(&lab.sources, " "), "lib/a.cpp lib/more/b.cu");
    cr_assert(strings_contain(&lab.files, "lib/a.h"));
}
