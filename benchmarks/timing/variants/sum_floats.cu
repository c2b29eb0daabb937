// BLOCKS of THREADS, or a thread for each element if BLOCKS is 0. TREE is 0 for shuffles, 1 for
// halves in shared memory and 2 for neighbouring pairs there. With ATOMIC 1 each block adds its
// total to the sum, with 2 each warp, and with 3 each block under a lock. RUN gives each thread one
// run of elements.
__device__ float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

__device__ float block_sum(float own) {
    __shared__ float partial[THREADS];
    unsigned t = threadIdx.x;
    if (TREE == 0) {
        own = warp_sum(own);
        if (t % 32 == 0)
            partial[t / 32] = own;
        __syncthreads();
        return t < 32 ? warp_sum(t < THREADS / 32 ? partial[t] : 0) : 0;
    }
    partial[t] = own;
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        unsigned distance = TREE == 1 ? blockDim.x / 2 / step : step;
        __syncthreads();
        if (TREE == 1 ? t < distance : t % (2 * step) == 0)
            partial[t] += partial[t + distance];
    }
    return t == 0 ? partial[0] : 0;
}

__device__ int lock;

__device__ void add_under_lock(volatile float *sum, float total) {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    *sum = *sum + total;
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void sum_kernel(const float *in, float *totals, size_t n) {
    size_t thread = (size_t)blockIdx.x * THREADS + threadIdx.x;
    size_t threads = (size_t)gridDim.x * THREADS, run = RUN ? (n + threads - 1) / threads : 1;
    size_t end = RUN ? min((thread + 1) * run, n) : n;
    float own = 0;
    for (size_t i = thread * run; i < end; i += RUN ? 1 : threads)
        own += in[i];
    float total = ATOMIC == 2 ? warp_sum(own) : block_sum(own);
    if (ATOMIC == 3 && threadIdx.x == 0)
        add_under_lock(totals, total);
    else if (ATOMIC && threadIdx.x % (ATOMIC == 2 ? 32 : THREADS) == 0)
        atomicAdd(totals, total);
    if (!ATOMIC && threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    size_t blocks = n ? (n + THREADS - 1) / THREADS : 1;
    blocks = BLOCKS && BLOCKS < blocks ? BLOCKS : blocks;
    if (ATOMIC)
        cudaMemset(sum, 0, sizeof(float));
    sum_kernel<<<blocks, THREADS>>>(in, ATOMIC ? sum : work, n);
    if (!ATOMIC)
        sum_kernel<<<1, THREADS>>>(work, sum, blocks);
    return cudaGetLastError();
}
