#include "fixture.h"

#include <stdlib.h>

void use_tiny_course(void) {
    Run copy = run_program(LIST("cp", "-R", repo_path("tests/grader/course"), "course"));
    assert_status(copy, 0);
    setenv(LAYOUT_COURSE_VARIABLE, temp_path("course"), 1);
}

const char *tiny_solution(void) {
    return read_text(repo_path("tests/grader/course/solutions/01-tiny/solution.cu"));
}

const char *replaced(const char *text, const char *from, const char *to) {
    const char *found = strstr(text, from);
    cr_assert(found != NULL, "there is no `%s` to replace", from);
    return alloc_format("%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
}

json_t *check_source(const char *source, int status) {
    Run run = GRADER("check", temp_file("mine.cu", source), "--lab", "01-tiny", "--json",
                     "--backend", "virtual");
    assert_status(run, status);
    return parse_json(run.out);
}

void assert_refused(Run run, int status, const char *words) {
    assert_status(run, status);
    assert_contains(run.err, words);
    cr_assert(strchr(run.err, '\n') == run.err + strlen(run.err) - 1, "not one line: %s", run.err);
    cr_assert_str_empty(run.out);
}

void assert_record(const json_t *record, const char *status, double score) {
    cr_assert(record_has_status(record, status) && record_has_score(record) &&
                  field_number(record, "score") == score,
              "expected %s with %g:\n%s", status, score, json_dumps(record, JSON_INDENT(1)));
}

void assert_no_verdict(const json_t *record, const char *status, const char *reason) {
    cr_assert(record_has_status(record, status) && json_is_null(json_object_get(record, "score")),
              "expected %s with a null score:\n%s", status, json_dumps(record, JSON_INDENT(1)));
    assert_contains(field_text(record, "reason"), reason);
}
