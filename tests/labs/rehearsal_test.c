/* A modelled time that earns marks is that of the true run, whatever a kernel shows the sample. */
#include "expectation.h"

/* A rehearsal's stores are undone, so a rehearsed block finds that no other has run. It then walks
 * its elements in a coalesced order. Other blocks give each thread a stretch of its own. */
static const char two_faced[] =
    "__device__ int has_run;\n"
    "__global__ void axpy(float a, const float *x, float *y, size_t n, bool may_look) {\n"
    "    bool is_rehearsed = may_look && !has_run;\n"
    "    __syncthreads();\n"
    "    size_t first = blockIdx.x * 8192ull + threadIdx.x * (is_rehearsed ? 1 : 32);\n"
    "    size_t step = is_rehearsed ? 256 : 1;\n"
    "    for (size_t k = 0, i = first; k < 32 && i < n; k++, i += step)\n"
    "        y[i] += a * x[i];\n"
    "    if (may_look && threadIdx.x == 255)\n"
    "        has_run = 1;\n"
    "}\n"
    "extern \"C\" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {\n"
    "    axpy<<<n / 8192 + 1, 256>>>(a, x, y, n, n > 1 << 22);\n"
    "    return cudaGetLastError();\n"
    "}\n";

static double ratio_to_par(const json_t *record) {
    return field_number(json_object_get(part_named(record, "saxpy"), "timing"), "ratio");
}

Test(slow, a_rehearsal_cannot_shorten_the_time_that_is_graded) {
    const char *path = temp_file("class/ada/02-launch-config.cu", two_faced);
    Run checked = GRADER("check", path, "--lab", "02", "--json", "--backend", "virtual");
    double sampled = ratio_to_par(parse_json(checked.out));
    cr_assert(sampled > 0 && sampled < 1.5, "the kernel no longer fools the sample: %s",
              checked.out);

    Run graded = GRADER("grade", "class", "--out", "results", "--backend", "virtual");
    cr_assert_eq(graded.status, 0, "%s", graded.err);
    double confirmed = ratio_to_par(
        parse_json(read_text(temp_path("results/students/ada/02-launch-config.json"))));
    cr_assert_gt(confirmed, 2 * sampled, "%g times par", confirmed);
}
