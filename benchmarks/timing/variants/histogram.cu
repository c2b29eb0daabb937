// BLOCKS of THREADS, or a thread for each byte if BLOCKS is 0. A block has COPIES of the bins in
// shared memory, or none. A thread loads a word of four bytes if WORDS, and one run of them if RUN.
__global__ void histogram_kernel(const unsigned char *bytes, unsigned *bins, size_t n) {
    __shared__ unsigned copies[COPIES ? COPIES : 1][256];
    for (int k = threadIdx.x; k < COPIES * 256; k += THREADS)
        copies[k / 256][k % 256] = 0;
    __syncthreads();
    unsigned *mine = COPIES ? copies[threadIdx.x / 32 % (COPIES ? COPIES : 1)] : bins;
    size_t thread = (size_t)blockIdx.x * THREADS + threadIdx.x;
    size_t threads = (size_t)gridDim.x * THREADS, run = (n + threads - 1) / threads;
    for (size_t i = thread; WORDS && i < n / 4; i += threads) {
        unsigned word = ((const unsigned *)bytes)[i];
        for (int shift = 0; shift < 32; shift += 8)
            atomicAdd(&mine[word >> shift & 255], 1);
    }
    size_t first = RUN ? thread * run : thread + (WORDS ? n / 4 * 4 : 0);
    size_t end = RUN ? min(first + run, n) : n;
    for (size_t i = first; i < end; i += RUN ? 1 : threads)
        atomicAdd(&mine[bytes[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; COPIES && bin < 256; bin += THREADS) {
        unsigned count = 0;
        for (int copy = 0; copy < COPIES; copy++)
            count += copies[copy][bin];
        atomicAdd(&bins[bin], count);
    }
}

extern "C" cudaError_t histogram(const unsigned char *bytes, unsigned *bins, size_t n) {
    size_t blocks = (n + THREADS - 1) / THREADS;
    blocks = BLOCKS && BLOCKS < blocks ? BLOCKS : blocks;
    cudaMemset(bins, 0, 256 * sizeof(unsigned));
    if (n > 0)
        histogram_kernel<<<blocks, THREADS>>>(bytes, bins, n);
    return cudaGetLastError();
}
