// THREADS in a block, with EACH outputs for each: neighbours if RUN, kept by a running sum if
// SLIDE. LONE has thread 0 load the halo. GAP spreads the tile's cells over that many words.
__global__ void stencil_kernel(const int *in, int *out, long long n, int radius) {
    extern __shared__ int tile[];
    const int outputs = THREADS * EACH;
    long long start = (long long)blockIdx.x * outputs;
    auto load = [&](int k) {
        long long i = start - radius + k;
        tile[k * GAP] = i >= 0 && i < n ? in[i] : 0;
    };
    for (int k = threadIdx.x; k < outputs + (LONE ? 0 : 2 * radius); k += THREADS)
        load(k);
    for (int k = 0; LONE && threadIdx.x == 0 && k < 2 * radius; k++)
        load(outputs + k);
    __syncthreads();
    int sum = 0;
    for (int each = 0; each < EACH; each++) {
        int at = RUN ? threadIdx.x * EACH + each : each * THREADS + threadIdx.x;
        if (SLIDE && each > 0) {
            sum += tile[(at + 2 * radius) * GAP] - tile[(at - 1) * GAP];
        } else {
            sum = 0;
            for (int k = 0; k <= 2 * radius; k++)
                sum += tile[(at + k) * GAP];
        }
        if (start + at < n)
            out[start + at] = sum;
    }
}

extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    const int outputs = THREADS * EACH;
    if (n > 0)
        stencil_kernel<<<(n + outputs - 1) / outputs, THREADS,
                         (outputs + 2 * radius) * GAP * sizeof(int)>>>(in, out, n, radius);
    return cudaGetLastError();
}
