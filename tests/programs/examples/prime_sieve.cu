// A segmented sieve of Eratosthenes, each block striking bits out of a shared bitmap.
#include "example.cuh"

constexpr int words = 64, segment = words * 32, segments = 5;

__global__ void sieve(int *counts, int *highest) {
    __shared__ unsigned candidates[words];
    int t = threadIdx.x, low = blockIdx.x * segment;
    candidates[t] = low == 0 && t == 0 ? ~3u : ~0u;
    __syncthreads(); // every number starts as a candidate
    for (int factor = 2 + t; factor * factor < low + segment; factor += words) {
        int first = max(factor, (low + factor - 1) / factor) * factor - low;
        for (int m = first; m < segment; m += factor)
            atomicAnd(&candidates[m / 32], ~(1u << m % 32));
    }

    __syncthreads(); // only primes are left
    atomicAdd(&counts[blockIdx.x], __popc(candidates[t]));
    if (candidates[t])
        atomicMax(&highest[blockIdx.x], low + t * 32 + 31 - __clz(candidates[t]));
}

int main() {
    Buffer<int> counts(segments), highest(segments);
    sieve<<<segments, words>>>(counts, highest);
    counts.read();
    highest.read();
    for (int s = 0; s < segments; s++)
        printf("from %d: %d primes, up to %d\n", s * segment, counts.host[s], highest.host[s]);
    return 0;
}
