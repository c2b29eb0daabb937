/* The course is whole: it verifies, and each lab has its hints and its test submissions. */
#include "course/course.h"
#include "expectation.h"

enum {
    MOST_HINT_WORDS = 60
};

static Course load_course(void) {
    Course course;
    Error error;
    cr_assert(course_load(&course, test_layout()->root.text, &error), "%s", error.message);
    return course;
}

Test(course, verifies) {
    Run run = GRADER("verify", "--strict", "--no-mutants", "--backend", test_backend());
    fputs(run.out, stdout);
    assert_status(run, 0);
}

Test(course, has_a_tuned_answer_that_beats_par_in_each_timed_part) {
    Course course = load_course();
    for (const Lab *lab = course.labs.items; lab < course.labs.items + course.labs.count; lab++) {
        Path tuned = path_join(path_parent(lab->solution.text).text, "tuned.cu");
        json_t *record = parse_json(
            GRADER("check", tuned.text, "--lab", lab->id, "--json", "--backend", test_backend())
                .out);
        Text complaints = {0};
        for (const Part *part = lab->parts.items; part < lab->parts.items + lab->parts.count;
             part++) {
            if (!part->timed)
                continue;
            expectation_check(alloc_format("%s passed full", part->name), record, &complaints);
            const json_t *timing = json_object_get(part_named(record, part->name), "timing");
            cr_expect(field_number(timing, "ratio") < 1 || strcmp(test_backend(), "gpu") == 0,
                      "%s is no faster", part->name);
        }
        cr_expect(complaints.length == 0, "%s: %s", lab->id, text_string(&complaints));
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

static size_t times_listed(const Lab *lab, unsigned id) {
    size_t count = 0;
    for (size_t i = 0; i < lab->parts.count; i++)
        for (size_t j = 0; j < lab->parts.items[i].todos.count; j++)
            count += lab->parts.items[i].todos.items[j].id == id;
    return count;
}

static void expect_hints(const Lab *lab, const Todo *todo, const char *skeleton) {
    bool in_skeleton = false;
    for (const char *next = strstr(skeleton, "TODO "); next; next = strstr(next + 1, "TODO "))
        in_skeleton |= string_number_after(next, "TODO ") == todo->id;
    cr_expect(in_skeleton, "the skeleton of %s has no TODO %u", lab->id, todo->id);
    cr_expect(todo->hints.count == 3);
    for (size_t i = 0; i < todo->hints.count; i++) {
        size_t words = strings_split(todo->hints.items[i], ' ').count;
        cr_expect(words > 0 && words <= MOST_HINT_WORDS, "%s, TODO %u: hint %zu has %zu words",
                  lab->id, todo->id, i + 1, words);
    }
}

Test(course, has_three_short_hints_for_each_todo) {
    Course course = load_course();
    for (size_t i = 0; i < course.labs.count; i++) {
        const Lab *lab = &course.labs.items[i];
        const char *skeleton = read_text(lab->skeleton.text);
        cr_expect(strstr(skeleton, "TODO 1") != NULL, "%s has no TODO 1", lab->id);
        for (const char *next = strstr(skeleton, "TODO "); next; next = strstr(next + 1, "TODO ")) {
            unsigned id = string_number_after(next, "TODO ");
            cr_expect(id == 0 || times_listed(lab, id) == 1, "%s lists TODO %u %zu times", lab->id,
                      id, times_listed(lab, id));
        }
        for (size_t j = 0; j < lab->parts.count; j++)
            for (size_t k = 0; k < lab->parts.items[j].todos.count; k++)
                expect_hints(lab, &lab->parts.items[j].todos.items[k], skeleton);
    }
}
