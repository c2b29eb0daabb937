/* Runs slurm_test.sh, which mostly waits, beside the other tests. */
#include "classroom.h"

enum {
    STATUS_NOT_INSTALLED = 77
};

Test(cluster, gathers_the_same_results_through_every_mishap) {
    Run run = run_program(LIST("timeout", "900", repo_path("tests/class/slurm_test.sh"),
                               path_join(test_layout()->build.text, "bin/grader").text));
    if (run.status == STATUS_NOT_INSTALLED)
        cr_skip_test("%s", run.out);
    assert_status(run, 0);
}
