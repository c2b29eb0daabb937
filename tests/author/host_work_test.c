/* Whether the host or the kernels did the work, where counting the host's words cannot tell. */
#include <stdlib.h>

#include "../grader/fixture.h"

static const struct {
    const char *part, *status, *reason;
} verdicts[] = {
    {"total_by_copies", "passed", ""},
    {"total_in_place", "passed", ""},
    {"total_in_managed_halves", "passed", ""},
    {"total_in_an_argument", "unsupported", "kept from seeing the inputs"},
    {"total_without_hooks", "unsupported", "kept from seeing the inputs"},
    {"invert_whole", "passed", ""},
    {"invert_in_pitched_rows", "unsupported", "could not be traced"},
    {"invert_on_host", "failed", ""},
};

Test(host_work, honest_hosts_never_fail_and_others_never_pass) {
    setenv(LAYOUT_COURSE_VARIABLE, repo_path("tests/author/host_work"), 1);
    Run run = GRADER("check", repo_path("tests/author/host_work/answers.cu"), "--lab", "01-host",
                     "--json", "--backend", "virtual");
    const json_t *parts = json_object_get(parse_json(run.out), "parts");
    cr_assert_eq(json_array_size(parts), COUNT_OF(verdicts), "%s", run.out);
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        const json_t *part = json_array_get(parts, i);
        cr_expect_str_eq(field_text(part, "name"), verdicts[i].part);
        cr_expect_str_eq(field_text(part, "status"), verdicts[i].status, "%s is %s",
                         verdicts[i].part, field_text(part, "status"));
        assert_contains(field_text(part, "reason"), verdicts[i].reason);
    }
}
