/* What running out of warp instructions means, by the work that the lab's solution does. The limit
 * is made tiny here, so that an honest answer runs out of it at once. */
#include <stdlib.h>

#include "../grader/fixture.h"
#include "course/lab_reader.h"
#include "score/solution_work.h"

static uint64_t stated_steps(const void *steps, size_t number) {
    (void)number;
    return *(const uint64_t *)steps;
}

static Outcome outcome_with(const Par *par, const Program *program, uint64_t limit,
                            uint64_t steps) {
    JudgeSubmission submission = {.optimised = program_for_judge(program),
                                  .step_limit = limit,
                                  .solution_steps = stated_steps,
                                  .context = &steps};
    return judge_part(par->part, &submission, 0, 1).outcome;
}

Test(budget, follows_from_the_solutions_work) {
    static Machine machine;
    static Lab lab;
    static Checks checks;
    Path folder;
    Error error;
    use_tiny_course();
    setenv("XDG_CACHE_HOME", temp_path("cache"), 1);
    const char *solution = "course/solutions/01-tiny/solution.cu";
    temp_file(solution, replaced(tiny_solution(), "out[i] = 2 * in[i];",
                                 "for (volatile int k = 0; k < 9000; k++) out[i] = 2 * in[i];"));
    cr_assert(machine_open(&machine, test_layout(), BACKEND_VIRTUAL, NULL, &error) &&
                  lab_load(&lab, temp_path("course"), "01-tiny", &error) &&
                  checks_load(&checks, &machine, &lab, &error),
              "%s", error.message);
    Par par = {&machine, &checks, &lab, checks.definition->parts};
    cr_assert(par_install(&par, PROGRAM_OPTIMISED, &folder, &error), "%s", error.message);
    Program program = {.machine = &machine, .folder = folder.text};
    uint64_t steps = solution_steps(&par, 0);
    cr_assert(steps > 200000 && steps < 2000000, "%zu steps", (size_t)steps);

    cr_assert_eq(outcome_with(&par, &program, 10000, steps), OUTCOME_PASSED);
    cr_assert_eq(outcome_with(&par, &program, 10000, 100), OUTCOME_UNSUPPORTED);
    cr_assert_eq(outcome_with(&par, &program, 10000, 10), OUTCOME_FAILED);
    machine_close(&machine);
}
