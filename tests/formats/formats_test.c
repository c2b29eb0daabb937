/* What a release has written must keep opening, and what a later one writes must be left alone.
 * The files in format-1 are from the first release to write each. Never edit them: a new format
 * gets a new folder. */
#include <stdlib.h>
#include <unistd.h>

#include "classroom.h"
#include "system/fields.h"

#define LAB "01-scale"
#define FIRST "tests/formats/format-1"

static void use_first_format(void) {
    setenv("FIRST", repo_path(FIRST), 1);
    shell("cp -R \"$FIRST\"/. .");
    setenv(LAYOUT_COURSE_VARIABLE, temp_path("course"), 1);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
}

TestSuite(formats, .init = use_first_format);

static json_t *released(const char *name) {
    return parse_json(read_text(path_join(repo_path(FIRST), name).text));
}

typedef enum {
    SAME_VALUES,
    SAME_TYPES
} Likeness;

/* `now` may have more fields than `then`, but none fewer. */
static void assert_holds(const json_t *now, json_t *then, Likeness likeness, const char *place) {
    cr_assert(now != NULL, "%s is gone", place);
    cr_assert(json_typeof(now) == json_typeof(then) ||
                  (json_is_number(now) && json_is_number(then)),
              "%s has another type", place);
    const char *field;
    json_t *value;
    json_object_foreach(then, field, value)
        assert_holds(json_object_get(now, field), value, likeness,
                     alloc_format("%s.%s", place, field));
    EACH_JSON(item, then)
        assert_holds(json_array_get(now, item_index), item, likeness,
                     alloc_format("%s[%zu]", place, item_index));
    cr_assert(likeness == SAME_TYPES || json_is_object(then) || json_is_array(then) ||
                  json_equal(now, then),
              "%s is now %s", place, json_dumps(now, JSON_ENCODE_ANY));
}

static Run in_workspace(const char *command, const char *option) {
    return run_program(LIST("env", "-C", "workspace",
                            path_join(test_layout()->build.text, "bin/grader").text, command,
                            option));
}

/* ---- The first format. */

Test(formats, a_results_folder_gives_the_same_grades_from_its_store) {
    shell("rm -r results/students results/*.*");
    Run run = GRADER("rescore", "results");
    assert_status(run, 3);
    for (const char *const *student = LIST("101", "102", "103", "105", "107", "s4", "s6"); *student;
         student++) {
        const char *name = alloc_format("results/students/%s/" LAB ".json", *student);
        json_t *then = released(name);
        /* With no file to run, a record is made anew, and names the grader that made it. */
        if (!json_object_get(then, "sha256"))
            json_object_del(then, "grader");
        assert_holds(parse_json(read_text(temp_path(name))), then, SAME_VALUES, name);
    }
    shell("cut -d, -f1-15 results/grades.csv | cmp - \"$FIRST/results/grades.csv\"\n"
          "cmp {.,\"$FIRST\"}/results/totals.csv\n"
          "cmp {.,\"$FIRST\"}/results/students/101/" LAB "/answers.md");
    assert_holds(parse_json(read_text(temp_path("results/store/ledger.json"))),
                 released("results/store/ledger.json"), SAME_VALUES, "ledger");
    assert_holds(parse_json(GRADER("review", "results", "--json").out), released("review.json"),
                 SAME_VALUES, "review");
}

Test(formats, a_results_folder_takes_new_decisions_and_exports) {
    Run run = GRADER("override", "results", "--student", "s7", "--points", "1", "--reason", "seen");
    assert_status(run, 0);
    assert_contains(read_text(temp_path("results/totals.csv")), "103,Three,s3,72,72\n");
    assert_contains(GRADER("export", "results", "--to", "feedback", "--out", "all.zip").out,
                    "7 pages; 0 left out");
}

Test(formats, a_store_of_two_labs_opens_without_its_views) {
    shell("rm -r course; mv two-lab-results out");
    use_two_labs();
    GRADER("rescore", "out");
    assert_columns("101 s1 graded 60; 102 s2 needs-review -; s3 s3 missing 0; ", "student",
                   "person", "status", "score");
}

Test(formats, a_workspace_keeps_its_work_progress_and_hints) {
    Run init = in_workspace("init", NULL);
    assert_status(init, 0);
    shell("for file in " LAB ".cu answers.md; do cmp {.,\"$FIRST\"}/workspace/$file; done");
    assert_holds(parse_json(in_workspace("list", "--json").out), released("list.json"), SAME_VALUES,
                 "list");
    setenv("CUDACXX", "/absent/nvcc", 1); /* the stored check must do */
    const char *hint = in_workspace("hint", NULL).out;
    assert_contains(hint, "at line 5");
    assert_contains(hint, "hint 2 of 3: Each thread has one.");
    assert_contains(in_workspace("solution", NULL).out, "par.cu");
}

Test(formats, a_lab_scores_an_answer_as_it_did_and_in_the_same_fields) {
    json_t *ledger = released("results/store/ledger.json"), *slow = NULL;
    EACH_JSON(hand_in, json_object_get(ledger, "hand_ins"))
        slow = json_object_get(hand_in, "chosen") ? hand_in : slow;
    json_t *then = released(alloc_format("results/store/runs/%s.json", field_text(slow, "run")));
    Run run = GRADER("check", alloc_format("results/store/files/%s", field_text(then, "sha256")),
                     "--lab", LAB, "--seed", "7", "--json");
    json_t *now = parse_json(run.out);
    assert_record(now, "graded", 78);
    cr_assert_eq(field_number(then, "score"), 78);
    /* A later grader may find more, so findings are matched by their kind. */
    EACH_JSON(finding, json_object_get(then, "findings"))
        if (!field_equals(finding, "severity", "advice"))
            assert_holds(find_finding(now, NULL, field_text(finding, "kind"), 0), finding,
                         SAME_TYPES, "finding");
    json_object_del(then, "findings");
    assert_holds(now, then, SAME_TYPES, "record");
}

Test(formats, the_report_of_a_run_has_the_same_fields) {
    GRADER("run", "program.cu", "--report", "now.json");
    assert_holds(parse_json(read_text(temp_path("now.json"))), released("run.json"), SAME_TYPES,
                 "report");
}

Test(formats, a_students_copy_still_gives_its_par) {
    setenv(LAYOUT_COURSE_VARIABLE, temp_path("students-copy"), 1);
    Run run = GRADER("check", "20-scale.cu", "--json");
    assert_status(run, 0);
    const json_t *part = json_array_get(json_object_get(parse_json(run.out), "parts"), 0);
    const json_t *stored = released("students-copy/labs/20-scale/release.json");
    for (const char *const *field = LIST("par", "scale_array", "modelled"); *field; field++)
        stored = json_object_get(stored, *field);
    cr_assert_gt(field_number(stored, "seconds"), 0);
    cr_assert_float_eq(field_number(json_object_get(part, "timing"), "par_seconds"),
                       field_number(stored, "seconds"), 1e-9);
}

/* ---- A later format. */

static void raise_format(const char *files) {
    shell(alloc_format("cp -R \"$FIRST\"/. .; rm -rf before; mkdir before\n"
                       "sed -i -E '0,/(format\"?:) 1/s//\\1 99/' %s\n"
                       "cp -R results workspace course before",
                       files));
}

static void assert_nothing_changed(void) {
    shell("for folder in results workspace course; do diff -r -x lock {.,before}/$folder; done");
}

Test(formats, a_later_results_folder_is_refused_and_left_alone) {
    for (const char *const *files = LIST("ledger.json", "views.json", "runs/*"); *files; files++) {
        raise_format(alloc_format("results/store/%s", *files));
        const char *words = "is from a newer grader; update this one";
        assert_refused(GRADER("rescore", "results"), 2, words);
        assert_refused(GRADER("review", "results"), 2, words);
        assert_refused(
            GRADER("override", "results", "--student", "s1", "--points", "1", "--reason", "why"), 2,
            words);
        assert_refused(GRADER("export", "results", "--to", "feedback", "--out", "a.zip"), 2, words);
        temp_file("class/s6/" LAB ".cu", "");
        assert_refused(GRADER("grade", "class", "--out", "results"), 2, words);
        assert_nothing_changed();
    }
}

Test(formats, a_later_workspace_is_refused_and_left_alone) {
    for (const char *const *file = LIST("progress.json", LAB ".json"); *file; file++) {
        raise_format(alloc_format("workspace/.grader/%s", *file));
        for (const char *const *command = LIST("init", "list", "check", "hint", "pack"); *command;
             command++)
            assert_refused(in_workspace(*command, NULL), 2, "is from a newer grader");
        assert_refused(in_workspace("reset", LAB), 2, "is from a newer grader");
        assert_nothing_changed();
    }
}

Test(formats, a_later_course_file_or_lab_is_refused) {
    const char *later = temp_file("later.yaml", "format: 99\nsomething: new\n");
    raise_format("course/labs/" LAB "/lab.yaml");
    assert_refused(GRADER("rescore", "results"), 3, "this grader reads format 1");
    assert_nothing_changed();
    raise_format("later.yaml");
    assert_refused(GRADER("rescore", "results", "--course", later), 2,
                   "this grader reads format 1");
    assert_nothing_changed();
}
