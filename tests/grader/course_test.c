/* Reading lab.yaml, and the arithmetic of points. */
#include "course/course.h"
#include "course/lab_reader.h"
#include "score/points.h"
#include "testing.h"

#define HEAD "format: 1\ntitle: T\nparts:\n  - name: f\n"

static bool load(Lab *lab, const char *yaml, Error *error) {
    temp_file("labs/x/lab.yaml", yaml);
    return lab_load(lab, temp_path(""), "x", error);
}

static Part load_part(const char *yaml) {
    Lab lab;
    Error error;
    cr_assert(load(&lab, yaml, &error), "%s", error.message);
    return lab.parts.items[0];
}

Test(lab, has_default_timing) {
    Part part = load_part(HEAD "    points: 40\n    timing:\n");
    cr_assert(part.timed && part.timing.points == 12);
    cr_assert(part.timing.full_at == 1.25 && part.timing.none_at == 5);
    cr_assert(!load_part(HEAD "    points: 40\n").timed);
}

Test(lab, reports_a_mistake_with_its_line) {
    static const char *const cases[][2] = {
        {HEAD "    points: 1,5\n", ":5: expected a number"},
        {HEAD "    points: -1\n", ":5: expected a number"},
        {HEAD "    points: nan\n", ":5: expected a number"},
        {HEAD "    points: 1\n    timeing: {}\n", ":6: unknown key `timeing`"},
        {HEAD "    points: 1\n    points: 2\n", ":6: `points` is given twice"},
        {HEAD "    points: 1\n    habits: {no-leak: 2}\n", ":4: timing and habits take 2"},
        {HEAD "    points: 1\n    timing: {full_at: 6}\n", ":6: full_at must"},
        {HEAD "    points: 1\n    todos: [{id: 1, hints: [a]}]\n", ":6: a TODO needs 3 hints"},
        {HEAD, ":4: `points` is missing"},
        {HEAD "\tpoints: 1\n", ":5: found a tab"},
        {"format: 2\nnew: 1\n", ":1: this grader reads format 1"},
        {"format: 1\ntitle: T\nparts: 3\n", ":3: expected a list"},
        {"", ":1: `format` is missing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Lab lab;
        Error error;
        cr_assert(!load(&lab, cases[i][0], &error), "accepted:\n%s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
    }
}

Test(points, fall_linearly_in_the_logarithm_of_the_ratio) {
    TimingCurve curve = {12, 1.25, 5};
    cr_expect(points_for_time(&curve, 0.1) == 12 && points_for_time(&curve, 1.25) == 12);
    cr_expect(points_for_time(&curve, 2.5) == 6);
    cr_expect(points_for_time(&curve, 3.03) == 4.3);
    cr_expect(points_for_time(&curve, 5) == 0 && points_for_time(&curve, 1e9) == 0);
}

Test(points, for_timing_and_habits_come_out_of_the_parts) {
    Part part = load_part(HEAD "    points: 40\n    timing: {}\n"
                               "    habits: {no-leak: 2, errors-returned: 3}\n");
    unsigned all = points_habits_asked(&part);
    cr_expect(all == (HABIT_NO_LEAK | HABIT_ERRORS_RETURNED));
    cr_expect(points_for_part(&part, all, 12) == 40);
    cr_expect(points_for_part(&part, all, 4.3) == 32.3);
    cr_expect(points_for_part(&part, HABIT_NO_LEAK, 0) == 25);
}

Test(record, has_no_score_once_a_part_has_none_and_a_fault_outranks_review) {
    Part part = load_part(HEAD "    points: 40\n");
    Machine machine = {.backend = BACKEND_VIRTUAL};
    json_t *record = record_start(&machine, &(Lab){.id = "x"}, NULL, 1);
    record_add_part(record, record_part(&part, "unsupported", "unknown"), false);
    record_add_part(record, record_part(&part, "failed", NULL), false);
    cr_assert(record_has_status(record, "needs-review") && !record_has_score(record));
    record_add_part(record, record_part(&part, "unsupported", "broken"), true);
    record_add_part(record, record_part(&part, "unsupported", "unknown"), false);
    cr_assert(record_has_status(record, "error") && !record_has_score(record));
    cr_assert_str_eq(field_text(record, "reason"), "broken");
}
