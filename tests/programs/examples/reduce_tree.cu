// Three tree reductions in shared memory: interleaved, sequential, and unrolled with a warp tail.
#include "example.cuh"

constexpr int threads = 128, n = 1000, blocks = (n + threads - 1) / threads;

enum Scheme {
    interleaved,
    sequential,
    warp_tail
};

template <Scheme scheme> __global__ void block_sums(const int *in, int *sums) {
    __shared__ int part[threads];
    int t = threadIdx.x;
    part[t] = global_thread() < n ? in[global_thread()] : 0;
    if constexpr (scheme == interleaved) {
        for (int step = 1; step < threads; step *= 2) {
            __syncthreads(); // the level below is complete
            if (t % (2 * step) == 0)
                part[t] += part[t + step];
        }

    } else {
#pragma unroll
        for (int step = threads / 2; step > 0; step /= 2) {
            if (scheme == warp_tail && step < 32)
                __syncwarp(); // only warp 0 wrote the level below
            else
                __syncthreads(); // the level below is complete
            if (t < step)
                part[t] += part[t + step];
        }
    }

    if (t == 0)
        sums[blockIdx.x] = part[0];
}

int main() {
    Buffer<int> in(n, [](int i) { return int(noise(i) % 200) - 90; }), sums(blocks);
    block_sums<interleaved><<<blocks, threads>>>(in, sums);
    sums.print("interleaved");
    block_sums<sequential><<<blocks, threads>>>(in, sums);
    sums.print("sequential");
    block_sums<warp_tail><<<blocks, threads>>>(in, sums);
    sums.print("warp tail");
    return 0;
}
