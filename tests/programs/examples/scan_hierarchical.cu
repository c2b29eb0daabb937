// An inclusive scan of any length: scan the blocks, scan their totals recursively, add them back.
#include "example.cuh"

constexpr int threads = 32;

__global__ void scan_blocks(unsigned *values, int n, unsigned *totals) {
    __shared__ unsigned rows[2][threads];
    int t = threadIdx.x, i = global_thread(), from = 0;
    rows[0][t] = i < n ? values[i] : 0;
    for (int step = 1; step < threads; step *= 2, from ^= 1) {
        __syncthreads(); // one row is complete, and nobody still reads the other
        rows[from ^ 1][t] = rows[from][t] + (t >= step ? rows[from][t - step] : 0);
    }

    if (i < n)
        values[i] = rows[from][t];
    if (t == threads - 1)
        totals[blockIdx.x] = rows[from][t];
}

__global__ void add_totals(unsigned *values, int n, const unsigned *totals) {
    if (blockIdx.x > 0 && global_thread() < n)
        values[global_thread()] += totals[blockIdx.x - 1];
}

static void scan(unsigned *values, int n) {
    int blocks = (n + threads - 1) / threads;
    Buffer<unsigned> totals(blocks);
    scan_blocks<<<blocks, threads>>>(values, n, totals);
    if (blocks > 1) {
        scan(totals, blocks);
        add_totals<<<blocks, threads>>>(values, n, totals);
    }

    totals.print("totals");
}

int main() {
    Buffer<unsigned> values(2500, [](int i) { return noise(i) % 100; });
    scan(values, values.count);
    values.print("scan");
    return 0;
}
