// Shuffles, votes, match and barrier reductions, in whole, divided and short warps.
#include "show.cuh"

constexpr unsigned ALL = 0xffffffff;

__device__ int prefix_sum(int value) {
    for (int step = 1; step < 32; step *= 2) {
        int below = __shfl_up_sync(ALL, value, step);
        if (threadIdx.x % 32 >= step)
            value += below;
    }
    return value;
}

__device__ int all_match(int value) {
    int same;
    unsigned lanes = __match_all_sync(ALL, value, &same);
    return lanes / 2 + same;
}

__global__ void whole_warps() {
    int t = threadIdx.x, lane = t % 32, v = mix(t) % 1000;
    SUM(__shfl_sync(ALL, v, 5));
    SUM(__shfl_sync(ALL, v, v));
    SUM(__shfl_sync(ALL, v, lane - 1));
    SUM(__shfl_sync(ALL, v, 11, 8));
    SUM(__shfl_up_sync(ALL, v, 3));
    SUM(__shfl_up_sync(ALL, v, v % 8, 16));
    SUM(__shfl_down_sync(ALL, v, 16));
    SUM(__shfl_down_sync(ALL, v, 3, 4));
    SUM(__shfl_down_sync(ALL, v, 33));
    SUM(__shfl_xor_sync(ALL, v, 21));
    SUM(__shfl_xor_sync(ALL, v, 9, 8));
    SUM(__shfl_down_sync(ALL, v * 0.5f, 1));
    SUM(__shfl_xor_sync(ALL, v * 1e100, 1));
    SUM(__shfl_up_sync(ALL, mix(t), 2));
    SUM(prefix_sum(v));
    SUM(__ballot_sync(ALL, v & 4));
    SUM(__all_sync(ALL, t < 50));
    SUM(__any_sync(ALL, t == 50));
    SUM(__uni_sync(ALL, t < 50));
    SUM(__match_any_sync(ALL, v % 5));
    SUM(__match_any_sync(ALL, (uint64_t)(v % 3) << 40));
    SUM(all_match(t / 50));
    SUM(__syncthreads_count(v & 6));
    SUM(__syncthreads_and(v + 1));
    SUM(__syncthreads_and(t != 70));
    SUM(__syncthreads_or(t == 70));
    SUM(__syncthreads_or(v < 0));
    unsigned odd = __ballot_sync(ALL, v % 2);
    SUM(v % 2 ? __shfl_sync(odd, v, __ffs(odd) - 1) : -1);
    SUM(v % 2 ? __ballot_sync(odd, v > 500) : __ballot_sync(~odd, v < 200));
    SUM(__ballot_sync(lane < 16 ? 0xffff : 0xffff0000, v & 1));
    SUM(__shfl_xor_sync(0xffu << lane / 8 * 8, v, 3));
    SUM(lane % 2 ? __shfl_xor_sync(ALL, v, 1) + 1 : __shfl_xor_sync(ALL, -v, 3) * 2);
}

__global__ void short_warp() {
    int t = threadIdx.x;
    unsigned present = t < 32 ? ALL : 0x1fff;
    SUM(__ballot_sync(present, t % 3));
    SUM(__all_sync(present, t < 45));
    SUM(__shfl_sync(present, t, 12));
    SUM(__syncthreads_count(1));
}

__global__ void after_returns() {
    if (threadIdx.x % 4 == 1 || threadIdx.x >= 40)
        return;
    int count = __syncthreads_count(threadIdx.x % 2), all = __syncthreads_and(1);
    unsigned ballot = __ballot_sync(ALL, 1);
    if (threadIdx.x == 32)
        printf("%d %d %08x\n", count, all, ballot);
}

int main() {
    whole_warps<<<1, 96>>>();
    finish("whole warps");
    short_warp<<<1, 45>>>();
    finish("a short warp");
    after_returns<<<1, 96>>>();
    finish("after returns");
    return 0;
}
