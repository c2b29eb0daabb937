/* `grader grade` and `grader demo` from end to end. */
#include <stdlib.h>

#include "fixture.h"

static json_t *record_at(const char *path) {
    return parse_json(read_text(temp_path(path)));
}

Test(grade, gives_each_student_a_row_a_record_and_feedback, .init = use_tiny_course) {
    temp_file("class/right/deep/er/answer.cu", tiny_solution());
    temp_file("class/loose.cu", replaced(tiny_solution(), "2 * in", "3 * in"));
    temp_file("class/broken/01-tiny.cu", "not CUDA");
    temp_file("class/absent/notes.md", "");
    Run run = GRADER("grade", "class", "--out", "class/out", "--jobs", "3", "--backend", "virtual");
    assert_status(run, 0);
    cr_assert_str_eq(read_text(temp_path("class/out/grades.csv")),
                     "student,name,lab,status,score,max_score,backend,file,reason,person,group,"
                     "submitted,days_late,penalty,late\n"
                     "absent,absent,01-tiny,missing,0,100,virtual,,"
                     "\"no file was found for this lab\",,,,,,\n"
                     "broken,broken,01-tiny,build-failed,0,100,virtual,01-tiny.cu,,,,,,,\n"
                     "loose,loose,01-tiny,graded,40,100,virtual,loose.cu,,,,,,,\n"
                     "right,right,01-tiny,graded,100,100,virtual,deep/er/answer.cu,,,,,,,\n");
    assert_record(record_at("class/out/students/loose/01-tiny.json"), "graded", 40);
    assert_contains(read_text(temp_path("class/out/students/loose/01-tiny.txt")),
                    "error[wrong-output]");
    assert_contains(read_text(temp_path("class/out/index.html")),
                    "href=\"students/loose/01-tiny.html\"");
    assert_contains(run.out, "wrong-output in twice");
}

Test(grade, leaves_the_cell_empty_where_there_is_no_verdict, .init = use_tiny_course) {
    temp_file("class/=<b>/first.cu", tiny_solution());
    temp_file("class/=<b>/second.cu", replaced(tiny_solution(), "2 * in", "3 * in"));
    for (int rerun = 0; rerun < 2; rerun++) {
        Run run = GRADER("grade", "class", "--out", "class/out", "--backend", "virtual");
        assert_status(run, 3);
        const char *grades = read_text(temp_path("class/out/grades.csv"));
        assert_contains(grades, "\n'=<b>,'=<b>,01-tiny,needs-review,,100,");
        assert_lacks(grades, "\nout,");
    }
    assert_no_verdict(record_at("class/out/students/=<b>/01-tiny.json"), "needs-review",
                      "first.cu, second.cu");
    assert_lacks(read_text(temp_path("class/out/index.html")), "<b>");
}

Test(grade, refuses_an_empty_class_and_a_bad_destination, .init = use_tiny_course) {
    temp_file("class/notes.md", "");
    assert_refused(GRADER("grade", "class", "--out", "out"), 2, "has no students");
    temp_file("class/one.cu", tiny_solution());
    assert_refused(GRADER("grade", "class", "--out", "class/"), 2, "the class itself");
    assert_refused(GRADER("grade", "class", "--out", "class/one.cu"), 2, "cannot make the folder");
}

static json_t *demo_record(const char *student) {
    return record_at(path_format("demo-results/students/%s/02-launch-config.json", student).text);
}

Test(demo, shows_four_kinds_of_answer) {
    Run run = GRADER("demo", "--backend", "virtual");
    assert_status(run, 0);
    assert_contains(run.out, "Feedback: demo-results/students/");
    assert_record(demo_record("right"), "graded", 100);
    assert_record(demo_record("does-not-compile"), "build-failed", 0);
    assert_record(demo_record("subtly-wrong"), "graded", 60);
    cr_assert(find_finding(demo_record("subtly-wrong"), "saxpy", "out-of-bounds", 11) != NULL);
    json_t *slow = part_named(demo_record("slow"), "saxpy");
    cr_assert(record_has_status(slow, "passed"));
    cr_assert(field_number(slow, "score") < field_number(slow, "max_score"));
}
