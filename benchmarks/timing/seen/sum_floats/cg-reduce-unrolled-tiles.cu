// Cooperative-groups reduce over tiles of 8192, with 32 unrolled loads a thread and an atomic a
// block.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_runtime.h>
namespace cg = cooperative_groups;

__global__ void tile_sum(const float *__restrict__ in, float *sum, size_t n) {
    __shared__ float part[8];
    auto block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    size_t first = (size_t)blockIdx.x * 8192 + threadIdx.x;
    float acc[4] = {};
#pragma unroll
    for (int j = 0; j < 32; j++)
        if (first + j * 256 < n)
            acc[j % 4] += in[first + j * 256];
    float v = cg::reduce(warp, acc[0] + acc[1] + acc[2] + acc[3], cg::plus<float>());
    if (warp.thread_rank() == 0)
        part[warp.meta_group_rank()] = v;
    block.sync();
    if (threadIdx.x == 0) {
        for (int w = 1; w < 8; w++)
            v += part[w];
        atomicAdd(sum, v);
    }
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *, size_t n) {
    cudaMemsetAsync(sum, 0, sizeof(float));
    if (n)
        tile_sum<<<(n + 8191) / 8192, 256>>>(in, sum, n);
    return cudaGetLastError();
}
