// float4 loads, cooperative-groups reductions, and one atomic for each block.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_runtime.h>

namespace cg = cooperative_groups;

__global__ void total(const float *in, float *sum, size_t n) {
    __shared__ float partial[16];
    auto block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    size_t id = blockIdx.x * blockDim.x + threadIdx.x;
    size_t head = min(n, (16 - (size_t)in % 16) % 16 / 4), quads = (n - head) / 4;
    float v = id < head ? in[id] : 0.0f;
    for (size_t i = id; i < quads; i += gridDim.x * blockDim.x) {
        float4 q = reinterpret_cast<const float4 *>(in + head)[i];
        v += (q.x + q.y) + (q.z + q.w);
    }
    if (head + 4 * quads + id < n)
        v += in[head + 4 * quads + id];
    v = cg::reduce(warp, v, cg::plus<float>());
    if (warp.thread_rank() == 0)
        partial[warp.meta_group_rank()] = v;
    block.sync();
    if (warp.meta_group_rank() == 0) {
        v = cg::reduce(warp, threadIdx.x < 16 ? partial[threadIdx.x] : 0.0f, cg::plus<float>());
        if (threadIdx.x == 0)
            atomicAdd(sum, v);
    }
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *, size_t n) {
    cudaMemsetAsync(sum, 0, sizeof(float));
    total<<<min(n / 2048 + 1, (size_t)528), 512>>>(in, sum, n);
    return cudaGetLastError();
}
