/* Each block builds prefix sums of its tile with warp shuffles; an output is the difference of two.
 */
#include <cuda_runtime.h>

constexpr int BLOCK = 256, TILE = 4 * BLOCK;
__global__ void kernel(const int *in, int *out, size_t n, int radius, int span) {
    __shared__ __align__(16) unsigned prefix[TILE];
    __shared__ unsigned totals[BLOCK / 32];
    int t = threadIdx.x, lane = t % 32, warp = t / 32;
    size_t base = (size_t)blockIdx.x * span;
    unsigned v[4], sum = 0;
    for (int k = 0; k < 4; k++) {
        size_t g = base + 4 * t + k - radius - 1;
        v[k] = sum += g < n ? in[g] : 0;
    }
    for (int d = 1; d < 32; d *= 2) {
        unsigned below = __shfl_up_sync(~0u, sum, d);
        if (lane >= d)
            sum += below;
    }
    if (lane == 31)
        totals[warp] = sum;
    __syncthreads();
    sum -= v[3];
    for (int w = 0; w < warp; w++)
        sum += totals[w];
    ((uint4 *)prefix)[t] = make_uint4(sum + v[0], sum + v[1], sum + v[2], sum + v[3]);
    __syncthreads();
    for (int j = t; j < span && base + j < n; j += BLOCK)
        out[base + j] = prefix[j + 2 * radius + 1] - prefix[j];
}
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    int span = (TILE - 2 * radius - 1) / 32 * 32;
    kernel<<<(n + span - 1) / span, BLOCK>>>(in, out, n, radius, span);
    return cudaGetLastError();
}
