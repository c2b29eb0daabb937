// The first lanes skip the scan's shuffles, and meet the others at the next one that they do call.

// expect: prefix_sums failed barrier-divergence@13
// expect: says which has skipped it and is at another shuffle

__global__ void scan(const int *in, int *out, size_t n) {
    int lane = threadIdx.x, before = 0;
    for (size_t i = lane; i - lane < n; i += 32) {
        int value = i < n ? in[i] : 0;
#pragma unroll
        for (int distance = 1; distance < 32; distance *= 2)
            if (lane >= distance)
                value += __shfl_up_sync(~0u, value, distance);
        if (i < n)
            out[i] = before + value;
        before += value + __shfl_up_sync(~0u, 0, 0);
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    scan<<<1, 32>>>(in, out, n);
    return cudaGetLastError();
}
