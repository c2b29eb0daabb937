/* What becomes of the command lines of nvcc and of the linker. */
#include "build/nvcc_words.h"
#include "build/stand_ins.h"
#include "testing.h"

static const char *rewritten(const char *line) {
    Strings given = strings_split(line, ' ');
    Strings words = {0};
    Error error;
    if (!nvcc_words_rewrite(strings_list(&given), &words, &error))
        return alloc_format("refused: %s", error.message);
    return strings_join(&words, " ");
}

#define TARGET(number) "-gencode=arch=compute_" #number ",code=[compute_" #number ",sm_90]"

Test(words, name_the_newest_target_that_runs) {
    cr_assert_str_eq(rewritten("-O2 a.cu"), "-O2 a.cu " TARGET(75));
    cr_assert_str_eq(rewritten("-arch sm_35 a.cu"), "a.cu " TARGET(75));
    cr_assert_str_eq(rewritten("--gpu-architecture=native a.cu"), "a.cu " TARGET(90));
    cr_assert_str_eq(rewritten("-gencode arch=compute_86,code=sm_86 a.cu "
                               "--generate-code=arch=compute_120,code=sm_120"),
                     "a.cu " TARGET(86));
    cr_assert_str_eq(rewritten("-ptx -arch=sm_80 a.cu"), "-ptx a.cu -arch=compute_80");
}

Test(words, may_be_none) {
    Strings words = {0};
    Error error;
    cr_assert(nvcc_words_rewrite((const char *[]){NULL}, &words, &error));
    cr_assert_str_eq(strings_join(&words, " "), TARGET(75));
}

Test(words, for_other_tools_are_left_alone) {
    cr_assert_str_eq(rewritten("-Xptxas -arch=sm_120"), "-Xptxas -arch=sm_120 " TARGET(75));
}

Test(words, in_a_file_of_options_count) {
    const char *file = temp_file("options", "-arch=sm_89\n-DNAME='a b'\n");
    cr_assert_str_eq(rewritten(alloc_format("--options-file %s", file)), "-DNAME=a b " TARGET(89));
}

Test(words, that_cannot_be_honoured_are_refused_by_name) {
    assert_contains(rewritten("-arch=sm_100"), "refused: `sm_100`");
    assert_contains(rewritten("-arch=fermi"), "refused: `fermi`");
    assert_contains(rewritten("-dlto"), "refused: `-dlto`");
    assert_contains(rewritten("--compress-mode=size"), "refused: `--compress-mode=size`");
}

static const char *linked(const char *line, bool has_libraries) {
    Strings given = strings_split(line, ' ');
    Strings words = {0};
    cr_assert_eq(nvcc_words_rewrite_link(strings_list(&given), "/kit", &words), has_libraries);
    return strings_join(&words, " ");
}

Test(link, without_cuda_is_left_alone) {
    cr_assert_str_eq(linked("-o libcudart.so a.o -ltsan", false), "-o libcudart.so a.o -ltsan");
}

Test(link, gets_the_virtual_gpu_in_place_of_the_runtime) {
    const char *words = linked("a.o /cuda/libcudart_static.a -lcufft -ltsan -lm", true);
    assert_contains(words, "/kit/libvgpu.so");
    cr_assert(string_has_suffix(words, " a.o -lm"), "%s", words);
    assert_contains(linked("a.o -lcublas", true), "/kit/libvgpu.so");
}

Test(link, gets_a_stand_in_for_each_of_nvidias_functions_that_it_lacks) {
    const char *source = stand_ins_for("cufft_test.cu:3: undefined reference to `cufftPlan1d'\n"
                                       "ld.lld: error: undefined symbol: cuInit\n"
                                       "a.o: undefined reference to `cufftPlan1d'\n"
                                       "a.o: undefined reference to `cumulativeSum'\n");
    cr_assert_eq(strings_split(source, '\n').count, 3, "%s", source);
    assert_contains(source, " cufftPlan1d(void)");
    assert_contains(source, " cuInit(void)");
    cr_assert_null(stand_ins_for("a.o: undefined reference to `my_cublasSgemm'"));
}
