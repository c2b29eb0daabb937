/* Toolkits, host compilers and systems other than this machine's own, made of scripts and mounts.
 */
#include <stdlib.h>

#include "build/toolchain.h"
#include "fixture.h"

TestSuite(toolchain, .init = use_tiny_course);

static const char *pretend_nvcc(const char *path, const char *version) {
    return temp_file(path, alloc_format("#!/bin/sh\necho 'Cuda tools, V%s'\n", version));
}

/* A GCC in a folder of its own: the system's, with more options. */
static void use_host_compiler(const char *options) {
    temp_file("gcc/lib/gcc/crt.o", "");
    temp_file("gcc/bin/gcc-9", alloc_format("#!/bin/sh\nexec /usr/bin/gcc %s \"$@\"\n", options));
    setenv("CUDAHOSTCXX",
           temp_file("gcc/bin/g++-9",
                     alloc_format("#!/bin/sh\nexec /usr/bin/g++ %s \"$@\"\n", options)),
           1);
}

static void assert_right_answer_is_refused(const char *words) {
    assert_refused(GRADER("check", temp_file("01-tiny.cu", tiny_solution())), 3, words);
}

Test(toolchain, of_another_version_is_refused) {
    setenv("CUDACXX", pretend_nvcc("old/bin/nvcc", "11.8.89"), 1);
    assert_right_answer_is_refused("found nvcc 11.8.89");
    setenv("CUDACXX", pretend_nvcc("new/bin/nvcc", "14.0.1"), 1);
    assert_right_answer_is_refused("needs CUDA Toolkit 12 or 13");
}

Test(toolchain, that_was_fetched_comes_after_cudacxx_and_before_path) {
    Path found;
    Error error;
    const char *fetched = pretend_nvcc("data/cuda-labs-toolkits/current/bin/nvcc", "13.0.88");
    setenv("XDG_DATA_HOME", temp_path("data"), 1);
    setenv("PATH", path_parent(pretend_nvcc("other/bin/nvcc", "11.8.89")).text, 1);
    unsetenv("CUDACXX");
    cr_assert(toolchain_find_nvcc(&found, &error));
    cr_assert_str_eq(found.text, fetched);
    setenv("CUDACXX", "nvcc", 1);
    cr_assert(toolchain_find_nvcc(&found, &error));
    cr_assert_str_eq(found.text, temp_path("other/bin/nvcc"));
}

Test(toolchain, uses_the_host_compiler_that_is_named) {
    use_host_compiler("-DANSWER=42");
    assert_status(GRADER("run", temp_file("a.cu", "int main() { return ANSWER; }")), 42);
}

Test(toolchain, with_a_host_compiler_that_is_too_new_is_refused) {
    use_host_compiler("-U__GNUC__ -D__GNUC__=99");
    assert_right_answer_is_refused("are not supported. Run `cuda-labs-toolkit`");
}

/* As CUDA 12.9's clash with glibc 2.41's. The error would be put down to the student's file. */
Test(toolchain, whose_headers_clash_with_the_systems_is_refused) {
    temp_file("gcc/clash.h", "#ifdef __cplusplus\nextern \"C\" void rsqrt(void);\n#endif\n");
    use_host_compiler("-include $(dirname $0)/../clash.h");
    assert_right_answer_is_refused("cannot compile even a trivial kernel");
}

Test(toolchain, shows_no_folder_for_a_script_that_is_no_compiler) {
    setenv("CUDAHOSTCXX", temp_file("home/bin/g++", "#!/bin/sh\nexec /usr/bin/g++ \"$@\"\n"), 1);
    assert_right_answer_is_refused("is not GCC's own g++");
    setenv("CUDAHOSTCXX", "/absent/g++", 1);
    assert_right_answer_is_refused("there is no host compiler /absent/g++");
}

/* On a machine that has the header, the same file would be graded. */
Test(toolchain, that_lacks_a_librarys_header_costs_no_marks) {
    if (path_exists("/usr/include/mpi.h"))
        cr_skip_test("this system has mpi.h");
    const char *source = alloc_format("#include <mpi.h>\n%s", tiny_solution());
    Run run = GRADER("check", temp_file("01-tiny.cu", source), "--json");
    assert_status(run, 3);
    assert_contains(run.out, "needs-review");
    assert_contains(run.out, "`mpi.h` belongs to a library that this machine lacks");
}

/* Runs a program whose status is that expression, on this system as bubblewrap's options alter it.
 */
static Run run_on_altered_system(const char *const *options, const char *backend,
                                 const char *expression) {
    if (run_program(LIST("bwrap", "--dev-bind", "/", "/", "true")).status != 0)
        cr_skip_test("bubblewrap does not work here");
    const char *build = test_layout()->build.text;
    setenv("XDG_CACHE_HOME", path_join(build, "test-cache").text, 1);
    temp_file("a.cu", alloc_format("#include <fcntl.h>\nint main() { return %s; }", expression));
    Strings argv = {0};
    STRINGS_ADD(&argv, "bwrap", "--dev-bind", "/", "/");
    strings_add_list(&argv, options);
    STRINGS_ADD(&argv, path_join(build, "bin/grader").text, "run", "--confine", "a.cu", "--backend",
                backend);
    return run_program(strings_list(&argv));
}

Test(system, passes_the_gpu_of_wsl_through) {
    setenv("LD_LIBRARY_PATH", path_join(test_layout()->build.text, "tests/mock-driver").text, 1);
    Run run = run_on_altered_system(LIST("--dev", "/dev", "--dev-bind", "/dev/null", "/dev/dxg"),
                                    "gpu", "open(\"/dev/dxg\", O_RDWR) < 0 ? 1 : 42");
    assert_status(run, 42);
}

Test(system, hides_the_solutions_of_another_installation) {
    temp_file("share/cuda-labs/solutions/a.cu", "");
    temp_file("share/other/a.cu", "");
    Run run = run_on_altered_system(
        LIST("--ro-bind", temp_path("share"), "/usr/local/share"), "virtual",
        "(open(\"/usr/local/share/other/a.cu\", O_RDONLY) >= 0) * 42 +"
        "(open(\"/usr/local/share/cuda-labs/solutions/a.cu\", O_RDONLY) >= 0)");
    assert_status(run, 42);
}
