/* `grader marks`: sheets go out, and points and comments come back. */
#include <stdlib.h>

#include "classroom.h"
#include "intake/sheet.h"

#define HANDOUT "# Tiny\n\n## Questions\n\n1. Why is it\n   fast?\n2. What is the limit?\n"
#define FORM(first, second)                                                                        \
    "## " ONE "\n\n1. Why is it\n   fast?\n\n   Answer: " first                                    \
    "\n\n2. What is the limit?\n\n   Answer: " second "\n"
#define SHEET "out/marks/marks.csv"
#define MARKS(...) GRADER("marks", "out", __VA_ARGS__)

static void set_up(void) {
    use_two_labs();
    forbid_compiling();
    temp_file("course/handouts/" ONE ".md", HANDOUT);
    temp_file("class/ann/" ONE ".cu", RIGHT);
    temp_file("class/ann/answers.md",
              FORM("=1+1 because\n1. it coalesces\n2. it is short", "Memory, says Ann Lee."));
    temp_file("class/bob/" ONE ".cu", WRONG);
    temp_file("class/bob/report.txt", "Q1: 1.5 times as many warps.\n\n**2)** Latency.\n");
    temp_file("roster.csv",
              "id,login,name\n001,ann,\"Lee, Ann\"\n002,bob,Bob Ray\n003,cy,Cy Fox\n");
    temp_file("c.yaml", "{format: 1, labs: [{id: 1, questions: [4, 6]}]}");
    GRADE("class", "--roster", "roster.csv", "--course", "c.yaml");
}

TestSuite(marks, .init = set_up);

static Sheet load(const char *name) {
    Sheet sheet;
    cr_assert(sheet_parse(&sheet, read_text(temp_path(name)) + strlen("\xef\xbb\xbf"), ','));
    return sheet;
}

static size_t column(const Sheet *sheet, const char *title) {
    size_t i = 0;
    while (strcmp(sheet_cell(sheet, 0, i), title) != 0)
        cr_assert(*sheet_cell(sheet, 0, i++), "there is no column %s", title);
    return i;
}

static const char *cell(const char *name, size_t row, const char *title) {
    Sheet sheet = load(name);
    return sheet_cell(&sheet, row - 1, column(&sheet, title));
}

/* `cells` has the values of one column, from the second row down. */
static const char *fill(const char *from, const char *to, const char *title,
                        const char *const *cells) {
    Sheet sheet = load(from);
    for (size_t row = 1; *cells; row++)
        sheet_set(&sheet, row, column(&sheet, title), *cells++);
    Text text = {0};
    text_format(&text, "\xef\xbb\xbf");
    sheet_append(&text, &sheet);
    temp_file(to, text.data);
    return to;
}

#define POINTS(from, to, ...) fill(from, to, "points", LIST(__VA_ARGS__))
#define assert_scores(expected) assert_columns((expected), "score")

Test(marks, go_from_a_sheet_to_the_grades_and_the_students_page) {
    MARKS(NULL);
    cr_assert_eq(load(SHEET).rows.count, 5);
    cr_assert_str_eq(cell(SHEET, 2, "asks"), "1. Why is it fast?");
    cr_assert_str_eq(cell(SHEET, 2, "answer"), "'=1+1 because\n1. it coalesces\n2. it is short");
    cr_assert_str_eq(cell(SHEET, 3, "answer"), "Memory, says Ann Lee.");
    cr_assert_str_eq(cell(SHEET, 4, "answer"), "Q1: 1.5 times as many warps.");
    cr_assert_str_eq(cell(SHEET, 5, "answer"), "**2)** Latency.");
    assert_contains(read_text(temp_path(path_join("out/marks", cell(SHEET, 5, "file")).text)),
                    "Latency");

    POINTS(SHEET, SHEET, "4", "2,5", "1");
    fill(SHEET, SHEET, "comment", LIST("<b>Good</b>\n& \x1b[2J short", "'-1 for units"));
    assert_contains(MARKS(SHEET, "--dry-run").out,
                    "100+? / 110  ->  106.5 / 110  the written answers have 6.5 / 10");
    assert_scores("0; -; -; ");
    Run run = MARKS(SHEET, "--author", "Tester");
    assert_status(run, 0);
    assert_contains(run.out, "Applied: 3. Unchanged: 0. Not applied: 0. Left to mark: 1.");
    assert_grades("003 missing 0; ann graded 106.5; bob needs-review -; ");
    const char *page = read_text(temp_path("out/students/ann/" ONE ".html"));
    assert_contains(page, "&lt;b&gt;Good&lt;/b&gt;\n&amp; ");
    assert_contains(page, ">-1 for units<");
    assert_lacks(page, "\x1b");
    shell("! grep -r Tester out/students");
    assert_contains(read_text(temp_path("out/students/ann/" ONE ".txt")),
                    "question 2: 2.5 / 6\n   > -1 for units");
    assert_contains(MARKS(SHEET).out, "Applied: 0. Unchanged: 3.");

    MARKS("--unmarked", "--out", "rest.csv");
    cr_assert_eq(load("rest.csv").rows.count, 2);
    MARKS(POINTS("rest.csv", "rest.csv", "0"));
    assert_scores("0; 106.5; 41; ");
    temp_file("c.yaml", "{format: 1, labs: [{id: 1, questions: {1: 8, 2: 6}}]}");
    GRADER("rescore", "out");
    assert_scores("0; 110.5; 42; ");
    shell("rm out/store/ledger.json");
    GRADER("rescore", "out");
    assert_scores("0; 110.5; 42; ");
}

Test(marks, come_in_anonymous_shares_that_merge) {
    MARKS("--markers", "first, second", "--anonymous", "--out", "sent/m.csv");
    shell("! { grep -rhiE 'ann|bob|lee|report' sent; find sent | grep -E 'ann|bob|report'; } | "
          "grep .");
    cr_assert_str_neq(cell("sent/m-first.csv", 2, "student"),
                      cell("sent/m-second.csv", 2, "student"));
    for (const char *const *name = LIST("sent/m-first.csv", "sent/m-second.csv"); *name; name++) {
        cr_assert_eq(load(*name).rows.count, 3);
        POINTS(*name, *name, strstr(cell(*name, 3, "answer"), "[name]") ? "4" : "1", "6");
    }
    Run run = MARKS("sent/m-first.csv", "sent/m-second.csv");
    assert_status(run, 0);
    assert_scores("0; 110; 47; ");
    assert_contains(read_text(temp_path("out/store/ledger.json")), "\"author\": \"second\"");
}

Test(marks, name_a_clash_or_an_excess_and_apply_the_rest) {
    MARKS(NULL);
    Run run = MARKS(POINTS(SHEET, "a.csv", "4", "6", "4.5", "1"), POINTS(SHEET, "b.csv", "3", "6"));
    assert_status(run, 1);
    assert_contains(run.out, "a.csv: row 2: clash: ann, question 1: row 2 of b.csv has 3 points");
    assert_contains(run.out, "b.csv: row 2: clash");
    assert_contains(run.out,
                    "a.csv: row 4: above the maximum: bob, question 1: 4.5 points, out of 4");
    assert_contains(run.out, "Applied: 2. Unchanged: 1. Not applied: 3. Left to mark: 2.");
    assert_scores("0; -; -; ");

    MARKS(POINTS("a.csv", "a.csv", "4", "6", "4"));
    assert_scores("0; 110; 45; ");
    assert_contains(MARKS("b.csv").out, "b.csv: row 2: clash: ann, question 1: it has 4 points");
    assert_scores("0; 110; 45; ");
    MARKS(POINTS("a.csv", "a.csv", "2")); /* a marker's own correction */
    assert_scores("0; 108; 45; ");
    MARKS("b.csv", "--anyway");
    assert_scores("0; 109; 45; ");
}

Test(marks, in_a_later_sheet_change_only_where_someone_typed) {
    MARKS(NULL);
    POINTS(SHEET, SHEET, "1", "1", "1", "1");
    assert_refused(MARKS(NULL), 2, "read it in first");
    assert_refused(MARKS("--out", "roster.csv"), 2, "is there already");
    MARKS(SHEET);
    cr_assert_eq(MARKS(NULL).status, 0);
    cr_assert_str_eq(cell(SHEET, 5, "points"), "1");
    MARKS(POINTS(SHEET, "a.csv", "2"));
    Run run = MARKS(POINTS(SHEET, "b.csv", "1", "3", "", "remove"));
    assert_status(run, 0);
    assert_scores("0; 105; -; ");
}

Test(marks, go_stale_with_their_own_answer_alone) {
    MARKS(NULL);
    MARKS(POINTS(SHEET, "a.csv", "1", "1"));
    temp_file("class/ann/" ONE ".cu", WRONG);
    temp_file("class/bob/" ONE ".cu", RIGHT);
    shell("printf '\\n## " TWO "\\n\\nNext week.\\n' >>class/ann/answers.md");
    assert_contains(GRADE("class").out,
                    "100+? / 110  another submission counts; twice is now passed");
    assert_scores("0; 42; -; ");
    shell(
        "sed -i s/Memory/Bandwidth/ class/ann/answers.md; sed -i s/Latency/Luck/ class/bob/*.txt");
    assert_contains(GRADE("class").out, "question 2 had 1 points, and its answer has changed");
    assert_scores("0; -; -; ");
    Run run = MARKS(POINTS(SHEET, "b.csv", "", "", "2", "2"));
    assert_contains(run.out, "b.csv: row 5: stale: bob, question 2: the answer");
    assert_contains(run.out, "Applied: 1.");
    assert_contains(MARKS("--unmarked", "--out", "b.csv").err, "kept as b.csv.1");
    cr_assert_eq(load("b.csv").rows.count, 3);
}

Test(marks, change_nothing_if_a_sheet_is_malformed) {
    MARKS(NULL);
    POINTS(SHEET, "good.csv", "1", "1");
    shell("cp -r out before");
    assert_refused(MARKS("good.csv", POINTS(SHEET, "bad.csv", "", "", "-1")), 2,
                   "bad.csv: row 4: its points are `-1`");
    assert_refused(MARKS(fill("good.csv", "bad.csv", "student", LIST("bob"))), 2,
                   "row 2: its key is another row's");
    assert_refused(MARKS(fill("good.csv", "bad.csv", "key", LIST("k12"))), 2, "has been changed");
    assert_refused(MARKS(fill("good.csv", "bad.csv", "comment", LIST("#NAME?"))), 2, "a formula");
    temp_file("bad.csv", "student,question,points\nann,1,1\neve,1,1\nbob,3,1\nbob,1,2,5\n");
    Run run = MARKS("bad.csv");
    assert_status(run, 2);
    assert_contains(run.err, "row 3: `eve` fits nobody");
    assert_contains(run.err, "row 4: `bob` has no question `3`");
    assert_contains(run.err, "row 5: it has more cells");
    assert_refused(MARKS("roster.csv"), 2, "no column `points`");
    shell("diff -r before out");
}

Test(marks, take_a_typed_sheet_and_give_a_group_one_row) {
    GRADER("rescore", "out", "--groups", temp_file("g.csv", "id,group\n001,red\n003,red\n"));
    MARKS(NULL);
    cr_assert_eq(load(SHEET).rows.count, 5);
    temp_file("typed.csv", "Lab 1\r\n\r\nStudent;Question;Points\r\n1.0;Q1;1,5\r\nCy "
                           "Fox;2.0;2E+00\r\n;;3,5\r\nTotal;3;3,5\r\n");
    Run run = MARKS("typed.csv");
    assert_status(run, 0);
    assert_scores("103.5; 103.5; -; ");
}

Test(marks, that_differ_within_a_group_clash_with_its_row) {
    shell("cp class/ann/answers.md class/bob; rm class/bob/report.txt");
    temp_file("class/bob/" ONE ".cu", RIGHT);
    GRADE("class");
    MARKS(temp_file("typed.csv", "student,question,points\nann,1,3\nbob,1,4\nann,2,5\n"));
    GRADER("rescore", "out", "--groups", temp_file("g.csv", "id,group\n001,red\n002,red\n"));
    MARKS("--unmarked", "--out", "rest.csv");
    cr_assert_eq(load("rest.csv").rows.count, 2);
    MARKS(NULL);
    assert_contains(cell(SHEET, 2, "asks"), "points so far: 3, 4");
    Run run = MARKS(POINTS(SHEET, SHEET, "1", "5"));
    assert_status(run, 1);
    assert_contains(run.out, "row 2: clash: ann, question 1: the group's members differ");
    assert_contains(run.out, "Applied: 1. Unchanged: 0. Not applied: 1. Left to mark: 0.");
    assert_scores("0; 108; 109; ");
    MARKS(SHEET, "--anyway");
    assert_scores("0; 106; 106; ");
}

Test(marks, carry_overrides_in_bulk) {
    GRADER("rescore", "out", "--course", "none");
    MARKS("--overrides", "--part", "twice", "--out", "o.csv");
    cr_assert_str_eq(cell("o.csv", 4, "status"), "failed");
    POINTS("o.csv", "o.csv", "", "61", "30");
    assert_contains(MARKS("o.csv").out,
                    "row 4: incomplete: bob, twice: an override needs a reason");
    Run run = MARKS(fill("o.csv", "o.csv", "reason", LIST("", "generous", "one bound")));
    assert_contains(run.out, "row 3: above the maximum");
    assert_scores("0; 100; 70; ");
    temp_file("typed.csv", "student,part,points,reason\ncy fox,,50,in person\nbob,twice,remove,\n");
    MARKS("typed.csv");
    assert_scores("50; 100; 40; ");
}

Test(marks, follow_the_course_file) {
    temp_file("c.yaml", "{format: 1, labs: [{id: 1, written_points: 9, questions: [4, 6]}]}");
    assert_refused(GRADER("rescore", "out"), 2, "the questions have 10 points");
    temp_file("c.yaml", "{format: 1, labs: [{id: 1, questions: {1a: 1, 1A: 2}}]}");
    assert_refused(GRADER("rescore", "out"), 2, "listed twice");
    temp_file("c.yaml", "{format: 1, labs: [{id: 1, written_points: 9}]}");
    GRADER("rescore", "out");
    MARKS(NULL);
    assert_contains(cell(SHEET, 3, "answer"), "warps.\n\n**2)** Latency.");
    MARKS(POINTS(SHEET, SHEET, "9", "3"));
    assert_scores("0; 109; 43; ");
    GRADER("rescore", "out", "--course", "none");
    assert_contains(MARKS("--out", "n.csv").err, "comments only");
    MARKS(fill("n.csv", "n.csv", "comment", LIST("Well put.")));
    assert_contains(read_text(temp_path("out/students/ann/" ONE ".html")), "Well put.");
    assert_scores("0; 100; 40; ");
}

Test(marks, show_a_text_whole_if_its_numbers_do_not_tell_the_answers_apart) {
    temp_file("class/ann/answers.md", "1. Two reasons:\n1. one\n2. two\n2. Memory.\n");
    shell("mv class/bob/report.txt class/bob/report.pdf");
    GRADE("class");
    MARKS(NULL);
    cr_assert_str_eq(cell(SHEET, 2, "answer"), "1. Two reasons:\n1. one\n2. two\n2. Memory.");
    cr_assert_str_eq(cell(SHEET, 4, "answer"), "(see the file)");
    cr_assert(string_has_suffix(cell(SHEET, 4, "file"), ".pdf"));
}
