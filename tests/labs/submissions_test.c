/* Every file in tests/submissions/<lab>/ gets the verdict that it states, on the back end that
 * CUDA_LABS_TEST_BACKEND names. */
#include <criterion/parameterized.h>
#include <glob.h>
#include <stdlib.h>

#include "expectation.h"
#include "report/feedback.h"
#include "report/phrases.h"

/* By value: parameters are copied to the test's own process. */
typedef struct {
    char lab[64], file[192];
} Submission;

static void free_submissions(struct criterion_test_params *parameters) {
    cr_free(parameters->params);
}

ParameterizedTestParameters(submissions, get_their_verdicts) {
    glob_t files = {0};
    glob(repo_path("tests/submissions/*/*.cu"), 0, NULL, &files);
    Submission *submissions = cr_calloc(files.gl_pathc + 1, sizeof *submissions);
    size_t count = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (!test_takes_file(files.gl_pathv[i], 11))
            continue;
        SET_FIELD(submissions[count].lab, "%s", path_name(path_parent(files.gl_pathv[i]).text));
        SET_FIELD(submissions[count].file, "%s", path_name(files.gl_pathv[i]));
        count++;
    }
    globfree(&files);
    return cr_make_param_array(Submission, submissions, count, free_submissions);
}

ParameterizedTest(Submission *submission, submissions, get_their_verdicts) {
    Path name = path_join(submission->lab, submission->file);
    const char *path = repo_path(path_join("tests/submissions", name.text).text);
    Strings expectations = expectations_of(read_text(path));
    cr_assert(expectations.count > 0, "%s states no verdict", name.text);

    Run run =
        GRADER("check", path, "--lab", submission->lab, "--json", "--backend", test_backend());
    cr_assert(*run.out, "%s got no record: %s", name.text, run.err);
    json_t *record = parse_json(run.out);
    Text complaints = {0}, feedback = {0};
    for (size_t i = 0; i < expectations.count; i++)
        expectation_check(expectations.items[i], record, &complaints);

    bool as_expected = complaints.length == 0;
    if (!as_expected)
        feedback_append_record(&feedback, record);
    printf("%-4s %-58s %-12s %s\n%s", as_expected ? "ok" : "FAIL", name.text,
           field_text(record, "status"), phrase_score(record).text, text_string(&feedback));
    fflush(stdout);
    cr_assert(as_expected, "%s: %s", name.text, text_string(&complaints));
}
