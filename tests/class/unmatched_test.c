/* A 0 needs evidence: submissions that fit nobody, and `grader match`. */
#include "classroom.h"

TestSuite(unmatched, .init = use_two_labs);

static void write_gradebook(void) {
    temp_file("book.csv", "Student,ID,SIS Login ID,Section,Lab 1 (7)\nPoints Possible,,,,10\n"
                          "\"Amber, Ada\",101,aamber,A,\n\"Birch, Ben\",102,bbirch,A,\n"
                          "\"Coral, Cy\",103,ccoral,A,\n\"Student, Test\",999,x,A,\n");
}

static const char *exported(void) {
    Run run = GRADER("export", "out", "--to", "canvas", "--sheet", "book.csv", "--lab", "1",
                     "--out", "import.csv");
    assert_status(run, 0);
    return run_program(LIST("bash", "-c", "sed -n '3,5s/.*,/=/p' import.csv | xargs")).out;
}

Test(unmatched, withholds_a_zero_until_a_person_confirms_the_likely_pair) {
    forbid_compiling();
    write_gradebook();
    temp_file("class/101/" ONE ".cu", WRONG);
    temp_file("class/ben's final/" ONE ".cu", RIGHT);
    Run run = GRADE("class", "--roster", "book.csv");
    assert_status(run, 3);
    assert_columns("101 40; 102 -; 103 -; - 100; ", "person", "score");
    assert_contains(read_text(temp_path("out/totals.csv")), ",102,,\n");
    cr_assert_str_eq(exported(), "=4.00 = =\n");
    const char *review = GRADER("review", "out").out;
    assert_contains(review, "perhaps 102 Birch, Ben (the names are alike)");
    assert_lacks(review, "perhaps 103");

    /* The command works as it is printed. */
    const char *command = strstr(review, "grader match");
    shell(alloc_format("%s/bin/%.*s", test_layout()->build.text, (int)strcspn(command, "\n"),
                       command));
    cr_assert_str_eq(exported(), "=4.00 =10.00 =0.00\n");
    GRADE("class");
    assert_grades("101 graded 40; 102 graded 100; 103 missing 0; ");
    GRADER("match", "out", "--student", "ben's final", "--remove");
    cr_assert_str_eq(exported(), "=4.00 = =\n");
    GRADER("match", "out", "--student", "ben's final", "--nobody");
    cr_assert_str_eq(exported(), "=4.00 =0.00 =0.00\n");
}

Test(unmatched, withholds_any_score_from_someone_whom_it_names) {
    forbid_compiling();
    write_gradebook();
    GRADE(ZIP("a.zip", "amberada_101_9001_" ONE ".cu", WRONG, "birchben_102_9002_" ONE ".cu", WRONG,
              "studenttest_999_9003_" ONE ".cu", WRONG),
          "--roster", "book.csv");
    cr_assert_str_eq(exported(), "=4.00 =4.00 =0.00\n");
    temp_file("late/Ada Amber again/" ONE ".cu", RIGHT);
    GRADE("late");
    cr_assert_str_eq(exported(), "= =4.00 =\n");
}

Test(unmatched, ids_that_differ_in_their_digits_are_not_alike) {
    forbid_compiling();
    for (const char *const *id = LIST("1005", "s2005", "s20041", "ffax", "1004 final"); *id; id++)
        temp_file(path_format("class/%s/" ONE ".cu", *id).text, RIGHT);
    GRADE("class", "--roster",
          temp_file("r.csv",
                    "id,login,name\n1004,dd,\"Fox, Dee\"\n7,s2004,Eve Gray\n8,ffox,Al Ho\n"));
    Text found = {0};
    EACH_JSON(item, json_object_get(parse_json(GRADER("review", "out", "--json").out), "unmatched"))
        EACH_JSON(likely, json_object_get(item, "likely"))
            if (!field_equals(likely, "why", "they have no submission") ||
                field_equals(item, "student", "1005"))
                text_format(&found, "%s: %s, %s; ", field_text(item, "student"),
                            field_text(likely, "person"), field_text(likely, "why"));
    cr_assert_str_eq(text_string(&found),
                     "1004 final: 1004, it has their id; ffax: 8, the names are alike; ", "%s",
                     text_string(&found));
    assert_contains(GRADER("review", "out").out, "--student 1005 --person ID");
    assert_no_verdict(stored_record("1004", ONE), "needs-review", "may be theirs");
}

static void grade_anonymously(void) {
    forbid_compiling();
    write_gradebook();
    GRADE(ZIP("a.zip", "anon_aB3x9_9001_" ONE ".cu", RIGHT, "anon_aB3x9_9002_ben_birch.pdf", "%PDF",
              "LATE_anon_Zk2p0_9003_" ONE ".cu", WRONG),
          "--roster", "book.csv");
    assert_columns("101 -; 102 -; 103 -; Zk2p0 40; aB3x9 100; ", "student", "score");
}

Test(unmatched, canvass_anonymous_ids_are_tied_by_a_later_download_and_keep_their_overrides) {
    grade_anonymously();
    cr_assert_str_eq(exported(), "= = =\n");
    assert_contains(GRADER("review", "out").out,
                    "perhaps 102 Birch, Ben (a file is named for them)");
    GRADER("override", "out", "--student", "Zk2p0", "--points", "55", "--reason", "close");
    Run run =
        GRADE(ZIP("b.zip", "birchben_102_9001_" ONE ".cu", RIGHT, "birchben_102_9002_ben_birch.pdf",
                  "%PDF", "amberada_LATE_101_9003_" ONE ".cu", WRONG));
    assert_status(run, 0);
    assert_grades("101 graded 55; 102 graded 100; 103 missing 0; ");
}

Test(unmatched, are_tied_in_bulk_by_a_sheet_or_not_at_all) {
    grade_anonymously();
    assert_refused(GRADER("match", "out", "--sheet",
                          temp_file("m.csv", "student,person\naB3x9,102\nZk2p0,77\n")),
                   2, "m.csv: row 3: `77` does not name exactly one person");
    assert_refused(GRADER("match", "out", "--student", "ab3x9", "--person", "102"), 2,
                   "no submission");
    assert_refused(GRADER("match", "out", "--student", "aB3x9"), 2, "give one of");
    cr_assert_str_eq(exported(), "= = =\n");
    temp_file("m.csv", "Student;Person\naB3x9;Ben Birch\naB3x9;ccoral\nZk2p0;101\n");
    assert_contains(GRADER("match", "out", "--sheet", "m.csv").out, "Still unmatched: 0");
    cr_assert_str_eq(exported(), "=4.00 =10.00 =10.00\n");
}

Test(unmatched, are_tied_by_a_column_of_the_roster) {
    grade_anonymously();
    GRADER("rescore", "out", "--roster",
           temp_file("r.csv", "id,name,anonymous id\n101,Ada Amber,Zk2p0\n102,Ben Birch,aB3x9\n"
                              "103,Cy Coral,AB3X9\n"));
    cr_assert_str_eq(exported(), "=4.00 =10.00 =0.00\n");
}

Test(unmatched, with_no_roster_an_id_of_another_kind_may_be_anyone) {
    forbid_compiling();
    write_gradebook();
    GRADE(ZIP("2.zip", "amberada_101_9001_" TWO ".cu", RIGHT_TWO, "birchben_102_9002_" TWO ".cu",
              RIGHT_TWO));
    GRADE(ZIP("1.zip", "101/" ONE ".cu", RIGHT, "benny/" ONE ".cu", WRONG));
    assert_columns("101 100; 101 100; 102 -; 102 100; benny 40; benny -; ", "student", "score");
    cr_assert_str_eq(exported(), "=10.00 = =\n");
    GRADER("match", "out", "--student", "benny", "--person", "102");
    assert_columns("101 100; 101 100; 102 40; 102 100; ", "student", "score");
    cr_assert_str_eq(exported(), "=10.00 =4.00 =\n");
}

Test(unmatched, a_name_in_canvas_may_be_a_groups_until_a_roster_shows_that_it_is_none) {
    forbid_compiling();
    write_gradebook();
    GRADE(ZIP("1.zip", "rocket_101_9001_" ONE ".cu", RIGHT), "--roster",
          temp_file("ids.csv", "id\n101\n102\n"));
    assert_grades("101 graded 100; 102 needs-review -; ");
    assert_contains(GRADER("review", "out").out, "give Canvas's gradebook as --roster");
    GRADE("1.zip", "--groups", temp_file("g.csv", "id,group\n101,Rocket\n102,Comet\n"));
    assert_grades("101 graded 100; 102 missing 0; ");

    shell("mv out first; mkdir -p out/store; mv first/store/runs out/store");
    GRADE(ZIP("2.zip", "amberbirch_101_9001_" ONE ".cu", RIGHT), "--roster", "book.csv");
    assert_grades("101 graded 100; 102 needs-review -; 103 needs-review -; ");
    GRADER("match", "out", "--student", "101", "--person", "101", "--person", "102");
    assert_grades("101 graded 100; 102 graded 100; 103 missing 0; ");
}

Test(unmatched, an_answer_that_was_passed_over_withholds_a_zero) {
    forbid_compiling();
    write_gradebook();
    GRADE(ZIP("1.zip", "amberada_101_9001_" ONE ".cu", WRONG), "--roster", "book.csv");
    GRADE(ZIP("2.zip", "birchben_102_9002_" TWO ".cu", RIGHT_TWO, "birchben_102_9003_" ONE ".cu",
              RIGHT),
          "--lab", "2");
    cr_assert_str_eq(exported(), "=4.00 = =0.00\n");
    GRADE("2.zip", "--lab", "1");
    cr_assert_str_eq(exported(), "=4.00 =10.00 =0.00\n");
}

Test(unmatched, a_file_added_to_a_download_is_graded_too) {
    forbid_compiling();
    write_gradebook();
    GRADE(ZIP("1.zip", "amberada_101_9001_" ONE ".cu", WRONG, "Ben Birch/" ONE ".cu", RIGHT),
          "--roster", "book.csv");
    cr_assert_str_eq(exported(), "=4.00 =10.00 =0.00\n");
}

Test(unmatched, marks_for_written_answers_are_no_evidence_for_a_zero_on_the_code) {
    temp_file("c.yaml", "{format: 1, labs: [{id: 1, written_points: 10}]}");
    GRADE(ZIP("a.zip", "Lab_a_attempt_2026-09-24-21-26-00.txt",
              "Name: A (a)\n\nSubmission Field:\nI call twice(x) { like so }.\n\nComments:\n"),
          "--course", "c.yaml");
    GRADER("override", "out", "--student", "a", "--part", "written", "--points", "5", "--reason",
           "fair");
    assert_grades("a needs-review -; ");
    assert_contains(grades_with(LIST("reason")), "typed in does not compile");
}
