/* The smallest failing case, and the ways to run it again. */
#include "learner.h"

TestSuite(rerun, .init = use_workspace);

static const char *printed_command(const char *feedback) {
    assert_contains(feedback, "rerun: ");
    const char *command = strstr(feedback, "rerun: ") + strlen("rerun: ");
    return alloc_substring(command, strcspn(command, "\n"));
}

Test(rerun, the_printed_command_runs_only_the_smallest_case) {
    const char *file =
        temp_file("it's mine.cu", replaced(twice_solution(), "twice_kernel<<<(n + 255) / 256",
                                           "printf(\"n is %d\\n\", n); twice_kernel<<<n / 256"));
    const char *feedback = out_of(GRADER("check", file, "--seed", "5"), 1);
    assert_contains(feedback, "the first 768 of 1000");
    assert_contains(feedback, "the smallest case in which `twice` fails this way is n = 257");
    assert_contains(feedback, "--case twice:4 --seed 5");
    Run run = shell(printed_command(feedback));
    cr_assert_str_eq(out_of(run, 1), "n is 257\n");
    assert_contains(run.err, "`twice` with n = 257: failed");
    assert_contains(run.err, "the case passes with more blocks in x");
}

Test(rerun, keeps_the_earlier_calls_when_the_failure_needs_them) {
    save_answer("    twice_kernel<<<",
                "    static int calls;\n    if (++calls != 3)\ntwice_kernel<<<");
    const char *feedback = out_of(GRADER("check"), 1);
    assert_contains(feedback, "n = 300, after the calls before it");
    assert_contains(shell(printed_command(feedback)).err, "`twice` with n = 300: failed");
}

Test(rerun, blames_no_line_for_a_value_that_a_new_process_does_not_repeat) {
    save_answer("out[i] = 2 * in[i];\n}", "out[i] = 2 * in[i];\n"
                                          "    static int calls;\n"
                                          "    if (i == 0 && ++calls > 1)\n"
                                          "        out[0]++;\n}");
    const char *feedback = out_of(GRADER("check"), 1);
    assert_contains(feedback, "error[wrong-output]");
    assert_lacks(feedback, "stores the value");
}

Test(rerun, repeats_a_failure_that_needs_the_reversed_schedule) {
    save_answer("out[i] = 2 * in[i];\n}",
                "out[i] = 2 * in[i];\n"
                "    static unsigned arrived;\n"
                "    if (atomicInc(&arrived, gridDim.x * 256 - 1) != i && i < n)\n"
                "        out[i] = 0;\n}");
    Run run = shell(printed_command(out_of(GRADER("check"), 1)));
    assert_status(run, 1);
    assert_contains(run.err, "the answer changes with the order");
}

Test(rerun, picks_a_failing_case_of_a_part_that_is_not_started) {
    shell("sed -i 's/LAB_RULES_CASE/LAB_CASE(0), &/' course/labs/01-twice/check.c");
    assert_contains(out_of(GRADER("check"), 1), "twice  not started");
    out_of(GRADER("rerun", "--case", "twice:1"), 0);
    out_of(GRADER("rerun", "--case", "twice"), 1);
    out_of(GRADER("rerun"), 1);
    assert_contains(GRADER("show", "--case", "twice:timed").err, "too large to draw");
}

Test(rerun, lists_and_refuses_cases) {
    assert_contains(out_of(GRADER("rerun", "--cases"), 0),
                    "twice:4      n = 257\ntwice:timed  n = 1048576\n");
    assert_refused(GRADER("rerun", "--case", "twice:5"), 2, "has cases 1 to 4");
    assert_refused(GRADER("rerun", "--case", "thrice:1"), 2, "choose one of twice");
    assert_refused(GRADER("rerun", "--case", "twice:1", "--out", "handouts"), 2, "other files");
}

Test(rerun, makes_a_program_that_follows_the_file_and_that_gdb_can_stop_in) {
    need_program(LIST("make"));
    need_program(LIST("gdb"));
    save_answer("(n + 255) / 256", "n / 256");
    out_of(GRADER("rerun", "--case", "twice:3", "--out", "a case"), 0);
    assert_contains(out_of(shell("cd 'a case' && make -s virtual && ./virtual"), 1),
                    "out: 44 of 300 wrong");
    /* Setting a breakpoint needs no right to trace a process. */
    assert_contains(shell("cd 'a case' && gdb -nx -batch -ex 'break twice' ./virtual").out,
                    "answer.cuh, line 10");
    save_answer("", "");
    assert_contains(out_of(shell("cd 'a case' && make -sB virtual && ./virtual"), 0),
                    "out: 0 of 300 wrong");
}
