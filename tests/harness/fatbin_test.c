/* Finding the PTX in fat binaries that the installed nvcc makes. */
#include "testing.h"
#include "vgpu/ptx/program.h"

static Text fatbin(const char *code, const char *option) {
    temp_file("k.cu", "__global__ void marker(int *p) { for (int i = 0; i < 99; i++) p[i] = i; }");
    Run run = run_program(
        LIST(CUDA_LABS_NVCC, "-fatbin", "-gencode", code, option, "k.cu", "-o", "k.fatbin"));
    assert_status(run, 0);
    Text bytes = {0};
    Error error;
    cr_assert(file_read(temp_path("k.fatbin"), SIZE_MAX, &bytes, &error), "%s", error.message);
    return bytes;
}

static void assert_refused(Text bytes, size_t available, const char *cause) {
    size_t length = 0;
    Error error;
    cr_assert_null(ptx_from_fatbin(bytes.data, available, &length, &error));
    assert_contains(error.message, cause);
}

Test(fatbin, gives_the_ptx_beside_machine_code_unless_it_is_cut_short) {
    Text bytes = fatbin("arch=compute_75,code=[sm_75,compute_75]", "--no-compress");
    size_t length = 0;
    Error error;
    const char *text = ptx_from_fatbin(bytes.data, bytes.length, &length, &error);
    cr_assert(text, "%s", error.message);
    const Module *module = ptx_parse(text, length, &(SourceMap){0}, &error);
    cr_assert(module && ptx_find_function(module, "_Z6markerPi"));
    assert_refused(bytes, bytes.length - 1, "damaged");
    assert_refused(bytes, 3, "damaged");
}

Test(fatbin, says_which_flag_is_missing) {
    Text compressed = fatbin("arch=compute_75,code=compute_75", "-Xfatbin=-compress-all");
    assert_refused(compressed, compressed.length, "--no-compress");
    Text machine_code = fatbin("arch=compute_75,code=sm_75", "--no-compress");
    assert_refused(machine_code, machine_code.length, "-arch=compute_75");
}
