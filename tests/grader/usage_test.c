/* Bad input and bad machines get one clear line; and the small commands. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fixture.h"

TestSuite(usage, .init = use_tiny_course);

Test(usage, has_help_and_a_version) {
    assert_contains(GRADER("--help").out, "prove that labs score as they should");
    assert_contains(GRADER("check", "--help").out, "--seed N");
    assert_contains(GRADER("--version").out, CUDA_LABS_VERSION);
    Run bare = run_grader(NULL);
    assert_status(bare, 2);
}

Test(usage, refuses_bad_arguments) {
    assert_refused(GRADER("chekc"), 2, "no command `chekc`");
    assert_refused(GRADER("check"), 2, "not in a workspace");
    assert_refused(GRADER("check", "a.cu", "b.cu"), 2, "one argument too many");
    assert_refused(GRADER("check", "a.cu", "--out", "x"), 2, "no option --out");
    assert_refused(GRADER("check", "a.cu", "--lab", "--json"), 2, "--lab needs a value");
    assert_refused(GRADER("check", "a.cu", "--backend", "cpu"), 2, "auto, gpu or virtual");
    assert_refused(GRADER("check", "a.cu", "--seed", "-1"), 2, "whole number");
    assert_refused(GRADER("check", "a.cu", "--seed", "9007199254740992"), 2, "whole number");
    assert_refused(GRADER("grade", ".", "--out", "x", "--jobs", "0"), 2, "whole number");
    assert_refused(GRADER("grade", "."), 2, "--out");
    assert_refused(GRADER("grade", ".", "--out", "x", "--roster", "r.csv"), 2, "cannot read r.csv");
}

Test(usage, refuses_what_it_cannot_read) {
    assert_refused(GRADER("check", "absent.cu"), 2, "cannot read absent.cu: No such file");
    assert_refused(GRADER("run", "absent.cu"), 2, "cannot read absent.cu: No such file");
    assert_refused(GRADER("grade", "absent", "--out", "x"), 2, "absent: No such file");
    assert_refused(GRADER("check", "course"), 2, "is a folder");
    cr_assert(mkfifo(temp_path("pipe.cu"), 0600) == 0);
    assert_refused(GRADER("check", "pipe.cu"), 2, "is a pipe");
    assert_refused(GRADER("check", temp_bytes("a.cu", "\177ELF\2\1\0\0\1", 9)), 2,
                   "not a text file");
    cr_assert(truncate(temp_file("big.cu", ""), SOURCE_MAX_BYTES + 1) == 0);
    assert_refused(GRADER("check", "big.cu"), 2, "the limit is 1024 KiB");
    assert_refused(GRADER("grade", temp_file("class.zip", "text"), "--out", "x"), 2,
                   "not an archive");
    cr_assert(!path_exists(temp_path("x")));
}

Test(usage, names_the_labs_when_one_is_unknown) {
    const char *file = temp_file("hello.cu", "int main() {}");
    assert_refused(GRADER("check", file, "--lab", "99"), 2, "no lab `99`; choose one of 01-tiny");
    assert_refused(GRADER("verify", "99"), 2, "choose one of 01-tiny");
    assert_refused(GRADER("check", "absent.cu", "--lab", "1"), 2, "cannot read absent.cu");
    assert_refused(GRADER("check", file), 2, "--lab 01-tiny");
}

Test(usage, says_what_the_machine_lacks) {
    const char *file = temp_file("mine.cu", tiny_solution());
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    assert_refused(GRADER("check", file, "--backend", "gpu"), 3, "leave out --backend gpu");
    setenv("CUDACXX", "/absent/nvcc", 1);
    assert_refused(GRADER("check", file), 3, "there is no nvcc at /absent/nvcc");
    setenv("CUDACXX", "/bin/true", 1);
    setenv("PATH", temp_path("course"), 1);
    setenv(SANDBOX_VARIABLE, "bubblewrap", 1);
    assert_refused(GRADER("check", file), 3, "install the package bubblewrap");
    setenv("TMPDIR", "/absent", 1);
    assert_refused(GRADER("check", file), 3, "set TMPDIR");
}

Test(usage, does_not_grade_in_a_sandbox_that_fails) {
    cr_assert(symlink("/bin/false", path_join(temp_path("course"), "bwrap").text) == 0);
    setenv("PATH", alloc_format("%s:%s", temp_path("course"), getenv("PATH")), 1);
    setenv(SANDBOX_VARIABLE, "bubblewrap", 1);
    assert_refused(GRADER("check", temp_file("mine.cu", tiny_solution())), 3,
                   "the sandbox did not start");
}

Test(init, adds_what_is_missing_and_overwrites_nothing, .init = use_tiny_course) {
    Run first = GRADER("init", "a/work");
    assert_status(first, 0);
    cr_assert_str_eq(
        run_program(LIST("sh", "-c", "find a -name '01-*' | sort")).out,
        "a/work/01-tiny.cu\na/work/handouts/01-tiny.html\na/work/handouts/01-tiny.md\n");
    const char *work = temp_file("a/work/01-tiny.cu", "my work");
    cr_assert(unlink(temp_path("a/work/handouts/01-tiny.md")) == 0);
    assert_contains(GRADER("init", "a/work").out, "Files added: 1. Updated: 0.");
    cr_assert_str_eq(read_text(work), "my work");
    cr_assert(path_exists(temp_path("a/work/handouts/01-tiny.md")));
    assert_refused(GRADER("init", work), 2, "cannot make the folder");
}

TestSuite(verify, .init = use_tiny_course);

Test(verify, passes_a_sound_lab) {
    Run run = GRADER("verify", "01", "--backend", "virtual");
    assert_status(run, 0);
    assert_contains(run.out, "01-tiny  twice       0 / 60    60 / 60 ");
    assert_contains(run.out, "1 of 1 labs verified");
}

Test(verify, fails_a_skeleton_that_scores_and_a_solution_that_does_not) {
    temp_file("course/labs/01-tiny/01-tiny.cu", tiny_solution());
    temp_file("course/solutions/01-tiny/solution.cu",
              replaced(tiny_solution(), "cudaFree(copy)", "cudaSuccess"));
    Run run = GRADER("verify", "--backend", "virtual");
    assert_status(run, 1);
    assert_contains(run.err, "The skeleton should build and score 0");
    assert_contains(run.err, "The solution should build and score 100");
}

Test(verify, fails_a_skeleton_that_does_not_build) {
    temp_file("course/labs/01-tiny/01-tiny.cu", "#error unfinished");
    Run run = GRADER("verify", "--backend", "virtual");
    assert_status(run, 1);
    assert_contains(run.err, "error[compile-error]");
}
