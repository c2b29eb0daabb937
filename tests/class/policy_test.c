/* The course file: points, curves, dates and penalties, and rescoring under a changed one. */
#include "classroom.h"
#include "system/moment.h"

static const char *utc(const char *text, const char *zone,
                       time_t (*end)(const Moment *, const char *)) {
    Moment moment;
    Error error;
    return moment_parse(text, &moment, &error)
               ? alloc_format("%.19s", moment_format(end(&moment, zone), NULL).text)
               : "refused";
}

Test(moment, reads_dates_as_systems_write_them) {
    static const char *const forms[] = {"2026-09-24 21:26",
                                        "2026-09-25T01:26:00Z",
                                        "2026-09-24T18:26:00.36-07:00",
                                        "2026-09-25 01:26:00 UTC",
                                        "2026-09-25 03:26:00.000000000 +0200",
                                        "Thursday, 24 September 2026, 9:26 PM",
                                        "Sep 24, 2026 at 9:26pm",
                                        "24.09.2026 21:26:00",
                                        "2026/09/24 21:26",
                                        "9/24/2026 9:26 PM",
                                        "24/09/2026 21:26"};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        cr_expect_str_eq(utc(forms[i], "America/New_York", moment_first), "2026-09-25 01:26:00",
                         "%s", forms[i]);
    for (const char *const *bad = LIST("01/02/2026 10:00", "26/09/24", "2026-02-30",
                                       "2026-09-24 25:00", "2026-09-24 10:00 IST", "");
         *bad; bad++)
        cr_expect_str_eq(utc(*bad, NULL, moment_first), "refused", "%s", *bad);
}

Test(moment, reads_doubt_in_the_students_favour) {
    const char *zone = "America/New_York";
    cr_expect_str_eq(utc("2026-12-01", zone, moment_last), "2026-12-02 04:59:59");
    cr_expect_str_eq(utc("2026-07-01 23:59", zone, moment_last), "2026-07-02 03:59:59");
    cr_expect_str_eq(utc("2026-11-01 01:30:00", zone, moment_first), "2026-11-01 05:30:00");
    cr_expect_str_eq(utc("2026-11-01 01:30:00", zone, moment_last), "2026-11-01 06:30:00");
}

TestSuite(policy, .init = use_two_labs);

static Run rescore_with(const char *settings) {
    temp_file("course.yaml", alloc_format("format: 1\n%s\n", settings));
    return GRADER("rescore", "out", "--course", "course.yaml");
}

Test(policy, rescores_points_curves_and_weights_without_running) {
    forbid_compiling();
    temp_file("class/a/" ONE ".cu", SLOPPY);
    temp_file("class/a/" TWO ".cu", RIGHT_TWO);
    GRADE("class");
    assert_columns("78 100; 100 100; ", "score", "max_score");
    rescore_with("timing: {percent: 50}");
    assert_columns("68 100; 100 100; ", "score", "max_score");
    rescore_with("timing: {full_at: 5000, none_at: 6000}");
    assert_columns("98 100; 100 100; ", "score", "max_score");
    rescore_with("labs:\n- {id: 1, weight: 3, parts: {twice: {points: 30, timing: {points: 5}}, "
                 "round_trip: {points: 20}}}\n- id: 2");
    assert_columns("44 50; 100 100; ", "score", "max_score");
    cr_assert_str_eq(read_text(temp_path("out/totals.csv")),
                     "student,name,person," ONE "," TWO ",percent\na,a,,44,100,91\n");

    temp_file("course.yaml", "format: 1\nlabs: [{id: 2}]");
    Run run = GRADE("class"); /* the course file is remembered */
    assert_status(run, 0);
    assert_columns(TWO " 100; ", "lab", "score");
    assert_contains(GRADER("review", "out").out, "files for " ONE " were not graded");
}

Test(policy, counts_late_days_with_grace_caps_and_extensions) {
    forbid_compiling();
    static const char *const times[] = {
        "2026-10-30 23:59:59", "2026-10-31 00:09:00", "2026-10-31T04:11:00Z",
        "2026-11-01 00:01",    "2026-11-03 12:00",    "2026-11-09 12:00",
        "2026-11-01 23:59",    "2026-11-09 12:00",    "-"};
    Text sheet = {0};
    text_format(&sheet, "id,submitted\n");
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        temp_file(path_format("class/s%zu/" ONE ".cu", i).text, RIGHT);
        text_format(&sheet, "s%zu,%s\n", i, times[i]);
    }
    temp_file("times.csv", sheet.data);
    temp_file(
        "course.yaml",
        "format: 1\ntimezone: America/New_York\n"
        "late: {percent_per_day: 10, max_percent: 30, grace_minutes: 10, zero_after_days: 5}\n"
        "labs: [{id: 1, due: 2026-10-30 23:59}]\n"
        "extensions: [{student: s6, days: 2}, {student: s7, lab: 1, due: 2026-11-08}, {student: "
        "s66, days: 1}]\n");
    Run run = GRADE("class", "--course", "course.yaml", "--times", "times.csv");
    assert_status(run, 0);
    /* The clocks go back within s6's two days. */
    assert_columns("100 -; 100 -; 90 1; 80 2; 70 4; 0 10; 100 -; 90 1; 100 -; ", "score",
                   "days_late");
    assert_contains(read_text(temp_path("out/students/s3/" ONE ".txt")),
                    "2 days late: 20 points off");
    const char *review = GRADER("review", "out").out;
    assert_contains(review, "no time is known for s8;");
    assert_contains(review, "`s66` has an extension, but is nobody");

    temp_file("class/s0/" ONE ".cu", WRONG);
    GRADE("class");
    assert_contains(GRADER("review", "out").out, "no time is known for s0, s8;");
    assert_record(stored_record("s3", ONE), "graded", 80);
}

Test(policy, leaves_canvass_late_mark_to_canvas_until_it_has_a_time) {
    forbid_compiling();
    temp_file("course.yaml",
              "format: 1\nlate: {percent_per_day: 50}\nlabs: [{id: 1, due: 2026-10-30T12:00:00Z}]");
    GRADE(ZIP("a.zip", "one_LATE_101_9001_" ONE ".cu", RIGHT), "--course", "course.yaml");
    assert_columns("100 yes -; ", "score", "late", "penalty");
    GRADER("rescore", "out", "--times", temp_file("t.csv", "id,time\n101,2026-10-30 13:00\n"));
    assert_no_verdict(stored_record("101", ONE), "needs-review", "set `timezone`");
    GRADER("rescore", "out", "--times",
           temp_file("t.csv", "lab,id,time\n1,101,2026-10-30 13:00Z\n2,101,2026-12-01 10:00Z\n"));
    assert_columns("50 yes 50; ", "score", "late", "penalty");
    assert_refused(
        GRADER("rescore", "out", "--times", temp_file("t.csv", "id,time\n101,01/02/2026\n")), 2,
        "row 2: `01/02/2026`");
}

Test(policy, holds_to_its_source_of_timing_and_its_toolkit) {
    temp_file("class/a/" ONE ".cu", RIGHT);
    GRADE("class");
    rescore_with("timing: {source: measured}");
    assert_no_verdict(stored_record("a", ONE), "needs-review",
                      "not timed the way that the course file asks");
    assert_refused(GRADE("class"), 2, "needs --backend gpu");
    rescore_with("toolkit: 99");
    assert_no_verdict(stored_record("a", ONE), "needs-review", "toolkit");
    Run run = GRADE("class");
    assert_status(run, 3);
    assert_contains(run.err, "asks for CUDA 99");
    rescore_with("timing: {source: modelled}");
    assert_grades("a graded 100; ");
}

Test(policy, names_each_mistake_with_its_line_and_changes_nothing) {
    temp_file("class/a/" ONE ".cu", RIGHT);
    GRADE("class");
    static const char *const cases[][2] = {
        {"lates: {}", "course.yaml:2: unknown key `lates`"},
        {"timezone: Mars/Olympus", "no time zone `Mars/Olympus`"},
        {"labs:\n- id: 1\n  due: 2026-10-30", "course.yaml:4: `2026-10-30` needs a zone"},
        {"labs: [{id: 9}]", "no lab `9`"},
        {"labs: [{id: 1}, {id: 01}]", "listed twice"},
        {"labs: [{id: 1, parts: {thrice: {points: 1}}}]", "unknown key `thrice`"},
        {"labs: [{id: 1, parts: {twice: {timing: {points: 61}}}}]", "has only 60"},
        {"timing: {full_at: 9}", "none_at (5) above that"},
        {"late: {percent_per_day: 101}", "at most 100"},
        {"extensions: [{student: a}]", "either `due` or `days`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(rescore_with(cases[i][0]), 2, cases[i][1]);
    GRADER("rescore", "out");
    assert_grades("a graded 100; ");
}

#define WRITTEN_COURSE                                                                             \
    temp_file("c.yaml", "format: 1\ntimezone: UTC\n"                                               \
                        "late: {percent_per_day: 10, zero_after_days: 5}\n"                        \
                        "labs: [{id: 1, due: 2026-09-24, written_points: 10}]\n")
#define ATTEMPT(who, day) "Lab_" who "_attempt_2026-09-" day "-09-00-00_"
#define ANSWERS(words) "## " ONE "\n\n" words "\n"

Test(policy, asks_about_written_answers_that_came_later_than_the_code) {
    forbid_compiling();
    GRADE(ZIP("a.zip", ATTEMPT("after", "23") ONE ".cu", RIGHT, ATTEMPT("after", "30") "answers.md",
              ANSWERS("Late."), ATTEMPT("alone", "26") "answers.md", ANSWERS("No code."),
              ATTEMPT("before", "23") "answers.md", ANSWERS("Early."),
              ATTEMPT("before", "25") ONE ".cu", RIGHT, ATTEMPT("both", "25") ONE ".cu", RIGHT,
              ATTEMPT("both", "25") "answers.md", ANSWERS("Together."),
              ATTEMPT("same", "23") ONE ".cu", RIGHT, ATTEMPT("same", "23") "answers.md",
              ANSWERS("Same."), ATTEMPT("same", "30") "answers.md",
              ANSWERS("Same.") "\n## " TWO "\n\nMore.\n"),
          "--course", WRITTEN_COURSE);
    GRADER("marks", "out",
           temp_file("m.csv", "student,question,points\nafter,all,8\nalone,all,8\nbefore,all,8\n"
                              "both,all,8\nsame,all,8\n"));
    assert_columns("after -; alone -; before 97; both 97; same 108; ", "student", "score");
    assert_no_verdict(stored_record("after", ONE), "needs-review", "answers came 6 days late");
    assert_contains(GRADER("review", "out").out, "2 days late; the penalty for that is 20%");
    GRADER("override", "out", "--student", "after", "--part", "written", "--points", "0",
           "--reason", "too late");
    assert_columns("100; -; 97; 97; 108; ", "score");
    GRADER("rescore", "out", "--course",
           temp_file("d.yaml", alloc_format("%sextensions: [{student: alone, days: 2}]\n",
                                            read_text(temp_path("c.yaml")))));
    assert_columns("100; 8; 97; 97; 108; ", "score");
}

Test(policy, takes_no_earlier_time_for_written_answers_that_changed_in_a_folder) {
    forbid_compiling();
    temp_file("class/a/" ONE ".cu", RIGHT);
    temp_file("class/a/answers.md", ANSWERS("First."));
    GRADE("class", "--course", WRITTEN_COURSE, "--times",
          temp_file("t.csv", "id,submitted\na,2026-09-23 09:00\n"));
    temp_file("class/a/answers.md", ANSWERS("First.") "\n## " TWO "\n\nMore.\n");
    GRADE("class");
    assert_lacks(GRADER("review", "out").out, "no known time");
    temp_file("class/a/answers.md", ANSWERS("Second."));
    GRADE("class");
    shell("cp out/store/ledger.json once.json");
    GRADE("class");
    shell("cmp out/store/ledger.json once.json");
    assert_contains(GRADER("review", "out").out, "came apart from any code, at no known time");
}
