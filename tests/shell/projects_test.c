/* One project of several files, built by Make, by CMake and by `grader run`. */
#include <stdlib.h>

#include "testing.h"

static void copy_project(void) {
    assert_status(run_program(LIST("cp", "-r", repo_path("tests/shell/project/."), ".")), 0);
    temp_file("count.txt", "7");
}

static void assert_right(Run run) {
    assert_status(run, 0);
    cr_assert_str_empty(run.err);
    cr_assert_str_eq(read_text(temp_path("result.txt")), "23 7");
}

/* Outside the shell, and with no grader on PATH. */
static void assert_reports_mistakes(const char *program) {
    assert_right(run_program(LIST(program)));
    temp_file("count.txt", "9");
    Run overrun = run_program(LIST(program));
    assert_status(overrun, 1);
    assert_contains(overrun.err, "error[out-of-bounds]");
    assert_contains(overrun.err, "--> fill.cu:4");
    assert_contains(overrun.err, "values[threadIdx.x] = scaled");
}

Test(shell, builds_a_make_project) {
    copy_project();
    Run make = GRADER("shell", "make", "-j2");
    assert_status(make, 0);
    assert_reports_mistakes("./program");

    temp_file("count.txt", "0");
    setenv("CUDA_LABS_REPORT", "report.json", 1);
    Run crash = run_program(LIST("./program"));
    assert_status(crash, 139);
    assert_contains(crash.err, "--> main.cpp:15");
    cr_assert(
        find_finding(parse_json(read_text(temp_path("report.json"))), NULL, "invalid-launch", 0));
}

Test(shell, builds_a_cmake_project) {
    copy_project();
    Run configure = GRADER("shell", "cmake", "-B", "out");
    assert_status(configure, 0);
    Run build = GRADER("shell", "cmake", "--build", "out", "-j2");
    assert_status(build, 0);
    assert_reports_mistakes("out/program");
}

Test(shell, shows_the_host_compiler_the_toolkits_headers) {
    temp_file("a.cpp", "#include <cuda_runtime.h>\n#include <thrust/version.h>\n");
    assert_status(GRADER("shell", "g++", "-I/no/such/cuda/include", "-M", "a.cpp"), 0);
}

Test(shell, raises_an_old_standard_only_for_headers_that_refuse_it) {
    temp_file("old.cu", "#if __cplusplus != 201103\n#error raised\n#endif\n#warning kept\n");
    Run old = GRADER("shell", "nvcc", "-std=c++11", "-E", "old.cu");
    assert_status(old, 0);
    assert_contains(old.err, "kept");

    temp_file("new.cu", "#if __cplusplus < 201703\n"
                        "#error Define CCCL_IGNORE_DEPRECATED_CPP_DIALECT\n"
                        "#endif\n");
    Run raised =
        GRADER("shell", "nvcc", "--std", "c++14", "-Xcompiler", "-std=c++14", "-E", "new.cu");
    assert_status(raised, 0);
    assert_contains(raised.err, "need C++17");
}

Test(shell, gives_the_status_of_its_command) {
    assert_status(GRADER("shell", "sh", "-c", "exit 9"), 9);
    Run absent = GRADER("shell", "no-such-command");
    assert_status(absent, 2);
    assert_contains(absent.err, "cannot run `no-such-command`");
}

Test(run, takes_several_files_and_nvccs_options) {
    copy_project();
    assert_right(GRADER("run", "main.cpp", "fill.cu", "scale.cu", "-I", "include", "-DSCALE=3",
                        "-rdc=true", "--expt-relaxed-constexpr", "--report", "report.json"));
    json_t *report = parse_json(read_text(temp_path("report.json")));
    cr_assert_eq(json_array_size(json_object_get(report, "kernels")), 2);
}

Test(run, refuses_what_it_cannot_honour) {
    static const struct {
        const char *word, *cause;
    } cases[] = {{"1000", "arguments go after --"},
                 {"-c", "takes no -c"},
                 {"--uncheked", "did you mean --unchecked?"},
                 {"-arch=sm_120", "newer GPU"},
                 {"--no-such-thing", "--no-such-thing"}};
    temp_file("a.cu", "int main() {}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Run run = GRADER("run", "a.cu", cases[i].word);
        cr_assert_neq(run.status, 0, "%s", cases[i].word);
        assert_contains(run.err, cases[i].cause);
    }
    assert_contains(GRADER("run", "a.cu", "-O2", "--confine").err, "--confine takes one .cu file");
}

/* Each process's share of processor time ends soon after its first note is due. */
Test(run, says_how_far_a_slow_program_has_come) {
    temp_file("a.cu", "__global__ void spin(int n) { for (volatile int i = 0; i < n; i++) {} }\n"
                      "int main(int count, char **) {\n"
                      "    for (static volatile long i; count > 1; i++) {}\n"
                      "    spin<<<1 << 30, 32>>>(1000);\n"
                      "    cudaDeviceSynchronize();\n"
                      "}\n");
    assert_status(GRADER("shell", "nvcc", "a.cu"), 0);
    Run run = run_program(LIST("sh", "-c", "ulimit -S -t 6 && exec ./a.out"));
    assert_contains(run.err, "note: after 5 s, the virtual GPU is ");
    assert_contains(run.err, "% through launch 1, of `spin`");
    assert_contains(run.err, "`--unchecked`");
    Run host = run_program(LIST("sh", "-c", "ulimit -S -t 6 && exec ./a.out on-the-host"));
    assert_contains(host.err, "host code has run for 5 s");
}

Test(run, says_how_far_it_has_come_when_no_block_ends) {
    temp_file("a.cu", "__global__ void sweep(float *values, int n) {\n"
                      "    for (int round = 0; round < 1000; round++)\n"
                      "        for (int i = threadIdx.x; i < n; i += blockDim.x)\n"
                      "            values[i] = round;\n"
                      "}\n"
                      "int main(int count, char **) {\n"
                      "    float *values;\n"
                      "    cudaMalloc(&values, 1 << 30);\n"
                      "    while (count > 1)\n"
                      "        cudaMemset(values, 0, 1 << 24), cudaDeviceSynchronize();\n"
                      "    sweep<<<1, 32>>>(values, 1 << 22);\n"
                      "    cudaDeviceSynchronize();\n"
                      "}\n");
    assert_status(GRADER("shell", "nvcc", "a.cu"), 0);
    Run kernel = run_program(LIST("sh", "-c", "ulimit -S -t 6 && exec ./a.out"));
    assert_contains(kernel.err, "the virtual GPU is 0.0% through launch 1, of `sweep`");
    Run fills = run_program(LIST("sh", "-c", "ulimit -S -t 6 && exec ./a.out fills"));
    assert_contains(fills.err, "checking copies and the host's accesses, before launch 1");
}

/* Its 650 million steps would be a runaway in a program that had little memory. */
Test(run, lets_a_block_run_longer_on_more_data) {
    temp_file("a.cu", "#include <mma.h>\n"
                      "using namespace nvcuda::wmma;\n"
                      "__global__ void multiply(double *out) {\n"
                      "    fragment<matrix_a, 8, 8, 4, double, row_major> a;\n"
                      "    fragment<matrix_b, 8, 8, 4, double, col_major> b;\n"
                      "    fragment<accumulator, 8, 8, 4, double> c;\n"
                      "    fill_fragment(a, 1), fill_fragment(b, 1), fill_fragment(c, 0);\n"
                      "    for (int i = 0; i < 320000; i++)\n"
                      "        mma_sync(c, a, b, c);\n"
                      "    store_matrix_sync(out, c, 8, mem_row_major);\n"
                      "}\n"
                      "int main(int count, char **) {\n"
                      "    double *out;\n"
                      "    cudaMalloc(&out, count > 1 ? 1 << 28 : 512);\n"
                      "    multiply<<<1, 32>>>(out);\n"
                      "    return cudaFree(out);\n"
                      "}\n");
    assert_status(GRADER("shell", "nvcc", "-arch=sm_80", "a.cu"), 0);
    assert_contains(run_program(LIST("./a.out")).err, "error[runaway]");
    assert_status(run_program(LIST("./a.out", "large")), 0);
}
