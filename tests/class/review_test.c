/* `grader review`, `override` and `replay`. */
#include "classroom.h"

TestSuite(review, .init = use_two_labs);

#define OVERRIDE(student, ...)                                                                     \
    GRADER("override", "out", "--student", student, "--reason", "on appeal", "--author", "Tester", \
           __VA_ARGS__)

Test(review, lists_rivals_until_a_person_chooses) {
    forbid_compiling();
    temp_file("class/a/" ONE ".cu", WRONG);
    temp_file("class/a/lab1-final.cu", RIGHT);
    temp_file("class/a/answers.md", "1. Because of \x1b[2J coalescing.");
    GRADE("class");
    const char *review = GRADER("review", "out").out;
    assert_contains(review, "2 files could be the answer");
    assert_contains(review, "coalescing.");
    assert_lacks(review, "\x1b");
    cr_assert(json_array_size(json_object_get(parse_json(GRADER("review", "out", "--json").out),
                                              "undecided")) == 1);
    cr_assert_str_eq(read_text(temp_path("out/students/a/" ONE "/lab1-final.cu")), RIGHT);

    assert_refused(OVERRIDE("a", "--file", "x.cu"), 2, "lab1-final.cu");
    Run run = OVERRIDE("a", "--file", ONE ".cu");
    assert_status(run, 0);
    GRADE("class");
    assert_grades("a graded 40; ");
    assert_lacks(GRADER("review", "out").out, "Without a score");
}

Test(review, keeps_an_override_until_the_student_resubmits) {
    forbid_compiling();
    temp_file("class/a/" ONE ".cu", WRONG);
    temp_file("class/b/" ONE ".cu", WRONG);
    GRADE("class");
    assert_contains(OVERRIDE("a", "--part", "twice", "--points", "30").out,
                    "set by Tester: on appeal");
    GRADE("class", "--roster", temp_file("roster.csv", "id,login\n1,a\n2,b\n"));
    assert_grades("a graded 70; b graded 40; ");
    GRADER("rescore", "out", "--course",
           temp_file("c.yaml", "{format: 1, labs: [{id: 1, parts: {twice: {points: 120}}}]}"));
    assert_grades("a graded 100; b graded 40; ");
    GRADER("rescore", "out", "--course", "none");

    temp_file("class/a/" ONE ".cu", RIGHT);
    Run run = GRADE("class");
    assert_status(run, 3);
    assert_grades("a needs-review -; b graded 40; ");
    assert_contains(GRADER("review", "out").out,
                    "Tester gave 30 points for twice (on appeal), and the student has resubmitted");
    OVERRIDE("1", "--part", "twice", "--remove");
    assert_grades("a graded 100; b graded 40; ");
}

Test(review, takes_a_final_score_for_what_could_not_be_graded) {
    temp_file("class/a/work.zip", "damaged");
    GRADE("class", "--lab", "1");
    assert_refused(OVERRIDE("a", "--points", "101"), 2, "at most 100");
    assert_refused(OVERRIDE("a", "--points", "nan"), 2, "takes a number");
    assert_refused(OVERRIDE("a", "--part", "x", "--points", "1"), 2, "no part `x`");
    assert_refused(OVERRIDE("z", "--points", "1"), 2, "no result for `z`");
    assert_refused(GRADER("override", "out", "--student", "a", "--points", "1"), 2, "--reason");
    assert_refused(GRADER("review", "class"), 2, "holds no results");
    OVERRIDE("a", "--part", "twice", "--points", "60");
    assert_grades("a needs-review -; ");
    OVERRIDE("a", "--points", "12.5");
    assert_grades("a graded 12.5; ");
}

Test(review, waits_for_written_answers_that_carry_points) {
    forbid_compiling();
    temp_file("class/a/" ONE ".cu", WRONG);
    temp_file("class/b/.keep", "");
    GRADE("class", "--course",
          temp_file("c.yaml", "{format: 1, labs: [{id: 1, written_points: 10}]}"));
    assert_columns("needs-review - 110; missing 0 110; ", "status", "score", "max_score");
    shell("grep -E '^written +unmarked +- / 10' out/students/a/" ONE ".txt");
    assert_lacks(OVERRIDE("a", "--part", "written", "--points", "7").out, "unsupported");
    shell("grep -E '^written +marked +7 / 10' out/students/a/" ONE ".txt");
    assert_contains(read_text(temp_path("out/students/a/" ONE ".html")), ">marked<");
    assert_grades("a graded 47; b missing 0; ");
}

Test(review, shows_a_scaled_override_to_two_decimals) {
    forbid_compiling();
    temp_file("class/a/" ONE ".cu", WRONG);
    GRADE("class", "--course",
          temp_file("c.yaml", "{format: 1, labs: [{id: 1, written_points: 10}]}"));
    OVERRIDE("a", "--points", "75");
    temp_file("c.yaml", "{format: 1, labs: [{id: 1, written_points: 20}]}");
    assert_contains(GRADER("rescore", "out").out, "81.82 / 120");
    assert_contains(read_text(temp_path("out/students/a/" ONE ".txt")), "81.82 / 120");
    assert_grades("a graded 81.8182; ");
}

Test(review, replays_an_appeal_from_the_results_alone) {
    temp_file("class/a/" ONE ".cu", SLOPPY);
    GRADE("class");
    json_t *record = stored_record("a", ONE);
    for (const char *const *field = LIST("sha256", "seed", "lab_version", "toolchain", "device");
         *field; field++)
        cr_expect(json_object_get(record, *field) != NULL, "no %s", *field);
    shell("rm -r class");
    Run run = GRADER("replay", "out", "--student", "a");
    assert_status(run, 0);
    assert_contains(run.out, "The record is the same in every field");
    shell("sed -i 's/\"passed\"/\"failed\"/' out/store/runs/*.json; echo >>course/labs/" ONE
          "/check.c");
    run = GRADER("replay", "out", "--student", "a");
    assert_status(run, 1);
    assert_contains(run.out, "Its lab_version was");
}

Test(review, grades_the_file_that_was_chosen_last) {
    temp_file("class/a/first.cu", WRONG);
    temp_file("class/a/second.cu", "extern \"C\" cudaError_t twice() { does not compile }");
    GRADE("class", "--lab", "1");
    OVERRIDE("a", "--file", "second.cu");
    assert_columns("second.cu 0; ", "file", "score");
    OVERRIDE("a", "--file", "first.cu");
    assert_columns("first.cu 40; ", "file", "score");
}

Test(review, tells_apart_ids_that_differ_only_in_case) {
    temp_file("class/Ann/work.zip", "damaged");
    temp_file("class/ann/work.zip", "damaged");
    GRADE("class", "--lab", "1");
    OVERRIDE("ann", "--points", "5");
    assert_grades("Ann needs-review -; ann graded 5; ");
    assert_refused(OVERRIDE("ANN", "--points", "5"), 2, "fits more than one");
}
