/* The course is whole: it verifies, and each lab has its tuned answer and its test submissions. */
#include <math.h>

#include "course/course.h"
#include "expectation.h"
#include "score/points.h"

static Course load_course(void) {
    Course course;
    Error error;
    cr_assert(course_load(&course, test_layout()->root.text, &error), "%s", error.message);
    return course;
}

/* The mutants are too slow for every run: see docs/contributing.md. */
Test(course, verifies) {
    Run run = GRADER("verify", "--strict", "--no-mutants", "--backend", test_backend());
    fputs(run.out, stdout);
    assert_status(run, 0);
}

static bool has_timed_part(const Lab *lab) {
    for (size_t i = 0; i < lab->parts.count; i++)
        if (lab->parts.items[i].timed)
            return true;
    return false;
}

Test(tuned, answers_beat_par_in_each_timed_part) {
    Course course = load_course();
    for (const Lab *lab = course.labs.items; lab < course.labs.items + course.labs.count; lab++) {
        if (!has_timed_part(lab))
            continue;
        Path tuned = lab_tuned_answer(lab);
        json_t *record = parse_json(
            GRADER("check", tuned.text, "--lab", lab->id, "--json", "--backend", test_backend())
                .out);
        bool needs_a_gpu = strstr(read_text(tuned.text), "wgmma.mma_async") != NULL;
        Text complaints = {0};
        for (const Part *part = lab->parts.items; part < lab->parts.items + lab->parts.count;
             part++) {
            if (!part->timed)
                continue;
            /* Its rules cannot be judged, so even a real GPU leaves the last word to a person. */
            if (needs_a_gpu) {
                expectation_check(alloc_format("%s unsupported", part->name), record, &complaints);
                if (strcmp(test_backend(), "gpu") == 0)
                    assert_contains(json_dumps(record, 0), "it is right on the real GPU");
                continue;
            }
            expectation_check(alloc_format("%s passed full", part->name), record, &complaints);
            const json_t *timing = json_object_get(part_named(record, part->name), "timing");
            cr_expect(field_number(timing, "ratio") < 1 || strcmp(test_backend(), "gpu") == 0,
                      "%s is no faster", part->name);
            double share = MIN_OF(part->timing.limit_at / field_number(timing, "ratio"), 1);
            cr_expect(share > 0 && fabs(field_number(timing, "share_of_limit") - share) < 0.01,
                      "%s should have %g of its limit", part->name, share);
        }
        cr_expect(complaints.length == 0, "%s: %s", lab->id, text_string(&complaints));
    }
}

Test(course, has_no_curve_on_which_an_error_of_a_quarter_moves_more_than_six_points) {
    Course course = load_course();
    for (const Lab *lab = course.labs.items; lab < course.labs.items + course.labs.count; lab++) {
        for (size_t i = 0; i < lab->parts.count; i++) {
            const Part *part = &lab->parts.items[i];
            if (!part->timed)
                continue;
            const TimingCurve *curve = &part->timing;
            double moved = points_for_time(curve, 0.75 * curve->none_at);
            cr_expect(moved <= 6, "`%s` has %g points at stake", part->name, moved);
            cr_expect_float_eq(points_at_stake(curve), moved, 0.06);
        }
    }
}

Test(course, has_three_wrong_and_two_right_submissions_for_each_lab) {
    Course course = load_course();
    for (size_t i = 0; i < course.labs.count; i++) {
        const char *id = course.labs.items[i].id;
        const char *folder = repo_path(path_join("tests/submissions", id).text);
        Strings names = {0};
        Error error;
        cr_assert(folder_list(folder, &names, &error), "%s", error.message);
        size_t wrong = 0, right = 0;
        for (size_t j = 0; j < names.count; j++) {
            if (!string_has_suffix(names.items[j], ".cu"))
                continue;
            Strings stated = expectations_of(read_text(path_join(folder, names.items[j]).text));
            ++*(expectations_are_of_a_mistake(&stated) ? &wrong : &right);
        }
        cr_expect(wrong >= 3 && right >= 2, "%s has %zu wrong and %zu right", id, wrong, right);
    }
}
