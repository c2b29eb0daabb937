/* Files that do not build: the line, the help, and whose fault it is. */
#include <stdlib.h>

#include "build/diagnose.h"
#include "fixture.h"

TestSuite(build, .init = use_tiny_course);

static json_t *assert_compile_error(const char *source, unsigned line, const char *help) {
    json_t *record = check_source(source, 1);
    assert_record(record, "build-failed", 0);
    json_t *finding = find_finding(record, NULL, "compile-error", line);
    cr_assert(finding != NULL, "not at line %u:\n%s", line, json_dumps(record, JSON_INDENT(1)));
    cr_assert_str_eq(field_text(finding, "file"), "mine.cu");
    assert_contains(field_text(finding, "help"), help);
    return finding;
}

Test(build, skips_warnings_to_reach_the_first_error) {
    json_t *finding = assert_compile_error("void f() { int unused; }\n"
                                           "void g() { puts(\"error: out of memory\") }\n"
                                           "void h() { later; }\n",
                                           2, "");
    cr_assert(strlen(field_text(finding, "message")) > 0);
}

Test(build, shows_the_prototype_for_a_changed_signature) {
    const char *prototype = "extern \"C\" cudaError_t twice(const int *in, int *out, int n)";
    assert_compile_error(replaced(tiny_solution(), "twice(const int", "twice(int"), 6, prototype);
    assert_compile_error("\nextern \"C\" void twice(const int *, int *, int) {}", 2, prototype);
    assert_compile_error("static cudaError_t twice(const int *, int *, int) { return {}; }", 1,
                         prototype);
}

Test(build, refuses_a_host_call_that_nvcc_only_warns_about) {
    assert_compile_error("int host() { return 1; }\n"
                         "__host__ __device__ int both() { return host(); }\n"
                         "__global__ void k(int *p) { *p = both(); }\n",
                         2, "__device__");
}

Test(build, accepts_a_host_functor_in_nvidias_two_sided_templates) {
    const char *source = alloc_format(
        "%s\nvoid f(int *grid, int *block) {\n"
        "    cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, twice_kernel,\n"
        "        [](int threads) { return size_t(threads); });\n}\n",
        tiny_solution());
    assert_record(check_source(source, 0), "graded", 100);
}

Test(build, explains_common_cuda_errors) {
    static const char *const cases[][2] = {
        {"__global__ int k() { return 1; }", "returns nothing"},
        {"__global__ void k() {} void f() { k(); }", "<<<blocks, threads>>>"},
        {"__device__ void d() {} void f() { d(); }", "cannot call a __device__"},
        {"__device__ void d() {} void f() { d<<<1, 1>>>(); }", "only a __global__"},
        {"struct S { __global__ void k() {} };", "cannot be a member"},
        {"int g; __global__ void k(int *p) { *p = g; }", "host's variables"},
        {"__global__ void k(int n) { __shared__ int s[n]; }", "third argument"},
        {"__global__ void k() { __shared__ int s = 0; }", "cannot have an initialiser"},
        {"__global__ void k() { cudaDeviceSynchronize(); }", "cudaStreamTailLaunch"},
        {"__global__ void k(int *p) { cudaMemcpy(p, p, 4, cudaMemcpyDefault); }", "with a loop"},
        {"__global__ void k(float *p) { atomicMin(p, 1.f); }", "atomicCAS"},
        {"const char *s = \xe2\x80\x9chi\xe2\x80\x9d;", "typographic quotes"},
        {"void f() { {", "no matching }"},
        {"#include \"mine.h\"", "in quotes"},
        {"__global__ void k(int *p) { *p = __shfl(*p, 0); }", "_sync"},
        {"%%cu", "notebook"},
        {"__global__ void a() { extern __shared__ int s[]; } "
         "__global__ void b() { extern __shared__ float s[]; }",
         "different names"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_compile_error(cases[i][0], 1, cases[i][1]);
}

Test(build, explains_what_cuda_13_dropped) {
    if (!strstr(run_program(LIST(CUDA_LABS_NVCC, "--version")).out, "release 13"))
        cr_skip_test("CUDA 12 still has them");
    assert_compile_error("int f(cudaDeviceProp p) { return p.clockRate; }", 1, "removed");
    assert_compile_error("void f(int *p) { cudaMemPrefetchAsync(p, 4, 0); }", 1, "cudaMemLocation");
}

Test(build, explains_the_standard_library_in_a_kernel) {
    assert_compile_error("#include <iostream>\n__global__ void k() { std::cout << 1; }", 2,
                         "printf");
}

Test(build, places_an_error_in_a_header_at_the_students_line) {
    json_t *finding = assert_compile_error("#include <algorithm>\nstruct S {};\n"
                                           "S f(S a) { return std::min(a, a); }\n",
                                           3, "");
    assert_contains(field_text(finding, "note"), "reported in ");
}

Test(build, finds_what_only_ptxas_sees) {
    json_t *finding =
        assert_compile_error("\n__global__ void big(float *p) {\n"
                             "    __shared__ float s[20000];\n"
                             "    s[threadIdx.x] = *p; __syncthreads(); *p = s[5];\n}",
                             2, "49152");
    assert_contains(field_text(finding, "message"),
                    "`big(float*)` uses too much shared memory: 80000");
    assert_compile_error("__global__ void k() {\n    asm(\"no.such;\");\n}", 2, "");
}

Test(build, finds_a_function_with_no_body) {
    const char *device = "__device__ int f(int);\n__global__ void k(int *p) {\n    *p = f(1);\n}";
    assert_contains(field_text(assert_compile_error(device, 3, "body"), "message"), "`f(int)`");
    assert_compile_error("int cudaHelper(int);\nint g() {\n    return cudaHelper(1);\n}", 3,
                         "body");

    const char *path = "course/labs/01-tiny/lab.yaml";
    temp_file(path, alloc_format("nvcc_flags: [-rdc=true]\n%s", read_text(temp_path(path))));
    assert_compile_error(device, 3, "body");
    assert_record(check_source(tiny_solution(), 0), "graded", 100);
}

Test(build, asks_for_review_only_if_a_lacking_library_is_reached) {
    const char *source = alloc_format("extern \"C\" int cufftDestroy(int);\n"
                                      "int f() { return cufftDestroy(0); }\n%s",
                                      tiny_solution());
    assert_record(check_source(source, 0), "graded", 100);
    json_t *record = check_source(replaced(source, "twice_kernel<<<", "f(); twice_kernel<<<"), 3);
    assert_contains(json_dumps(record, 0), "needs-review");
    assert_contains(json_dumps(record, 0), "does not support `cufftDestroy`");
}

Test(build, cannot_include_the_solution) {
    const char *solution = temp_path("course/solutions/01-tiny/solution.cu");
    json_t *finding = assert_compile_error(alloc_format("#include \"%s\"\n", solution), 1, "");
    assert_contains(field_text(finding, "message"), "No such file");
}

static BuildStatus status_for_log(int exit_status, const char *log) {
    Source source;
    Error error;
    cr_assert(source_load(&source, temp_file("a.cu", "int x;"), "a.cu", &error));
    Build build = {.request.source = &source};
    Task task = {.status = exit_status};
    text_format(&task.output, "%s", log);
    diagnose(&build, &task);
    return build.status;
}

Test(build, never_blames_the_student_for_the_machine) {
    static const char *const logs[] = {
        "/usr/include/c++/12/bits/stl_algo.h(12): catastrophic error: out of memory\n",
        SOURCE_PATH "(1): catastrophic error: out of memory\n",
        "cc1plus: out of memory allocating 65536 bytes\n",
        SOURCE_PATH ":1:1: fatal error: error writing to /tmp/x.s: No space left on device\n",
        "nvcc error   : 'cicc' died due to signal 9 (Kill signal)\n",
        "nvcc error   : 'cicc' died due to signal 11 (Invalid memory reference)\n",
        "/usr/include/crt/host_config.h:1:2: error: #error -- unsupported GNU version! gcc\n",
        "ptxas fatal   : Output file 'checked.cubin' could not be opened\n",
        "/kit/libvgpu.so: undefined reference to `helper'\n",
        "",
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        cr_expect(status_for_log(1, logs[i]) == BUILD_FAULT, "blamed for: %s", logs[i]);
    cr_expect(status_for_log(137, SOURCE_PATH "(1): error: expected a \";\"\n") == BUILD_FAULT);
}

Test(build, is_not_misled_by_the_students_own_words) {
    static const char *const logs[] = {
        SOURCE_PATH "(1): error: expected a \";\"\n  puts(\"out of memory\")\n",
        SOURCE_PATH "(1): error: identifier \"Killed\" is undefined\n",
        SOURCE_PATH ":1:2: error: #error No space left on device\n",
        "nvcc error   : 'cicc' died due to signal 24\nCPU time limit exceeded\n",
    };
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        cr_expect(status_for_log(1, logs[i]) == BUILD_FAILED, "not blamed for: %s", logs[i]);
}

Test(build, keeps_one_warning_for_each_line_of_each_file) {
    Source source = {0};
    source_add(&source, &(Text){0}, "a.cu", SOURCE_PATH);
    source_add(&source, &(Text){0}, "b.h", SOURCE_FOLDER "/b.h");
    Build build = {.request.source = &source};
    Task task = {0};
    for (const char *const *file = LIST(SOURCE_PATH, SOURCE_FOLDER "/b.h", SOURCE_PATH); *file;
         file++)
        text_format(&task.output, "%s(1): warning #940-D: missing return statement\n", *file);
    diagnose_warnings(&build, &task);
    cr_assert_eq(build.warnings.count, 2);
}
