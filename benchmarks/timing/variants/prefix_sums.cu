// Tiles of THREADS threads with EACH neighbouring elements for each, scanned by shuffles or, if
// SHARED, in shared memory. WALK has one block walk the tiles' totals, in place of recursion.
// PASSES has no tiles, and makes a pass over the array for each doubling of the distance. With
// RELAY each block waits for the running total of the one before: 1 stores a flag after a fence,
// and 2 stores both in one word.
__device__ int block_scan(int value) {
    __shared__ int cells[THREADS];
    int t = threadIdx.x;
    if (SHARED) {
        for (int distance = 1; distance < THREADS; distance *= 2) {
            cells[t] = value;
            __syncthreads();
            value += t >= distance ? cells[t - distance] : 0;
            __syncthreads();
        }
        return value;
    }
    for (int distance = 1; distance < 32; distance *= 2) {
        int earlier = __shfl_up_sync(0xffffffff, value, distance);
        value += t % 32 >= distance ? earlier : 0;
    }
    if (t % 32 == 31)
        cells[t / 32] = value;
    __syncthreads();
    for (int warp = 0; warp < t / 32; warp++)
        value += cells[warp];
    return value;
}

__device__ int relay(int total, int *work) {
    volatile int *halves = work + 2 * blockIdx.x;
    volatile long long *whole = (long long *)work + blockIdx.x;
    int before = 0;
    if (RELAY == 1) {
        while (blockIdx.x > 0 && !halves[-1]) {
        }
        __threadfence();
        before = blockIdx.x > 0 ? halves[-2] : 0;
        halves[0] = before + total;
        __threadfence();
        halves[1] = 1;
    } else {
        for (long long seen = 0; blockIdx.x > 0 && !seen;)
            before = (int)(seen = whole[-1]);
        *whole = 1LL << 32 | (unsigned)(before + total);
    }
    return before;
}

__global__ void scan_tiles_kernel(const int *in, int *out, int *totals, size_t n) {
    size_t first = ((size_t)blockIdx.x * THREADS + threadIdx.x) * EACH;
    int prefixes[EACH], own = 0;
    for (int k = 0; k < EACH; k++)
        prefixes[k] = own += first + k < n ? in[first + k] : 0;
    int through = block_scan(own);
    if (RELAY) {
        __shared__ int before;
        if (threadIdx.x == THREADS - 1)
            before = relay(through, totals);
        __syncthreads();
        through += before;
    }
    for (int k = 0; k < EACH; k++)
        if (first + k < n)
            out[first + k] = through - own + prefixes[k];
    if (!RELAY && threadIdx.x == THREADS - 1)
        totals[blockIdx.x] = through;
}

__global__ void walk_kernel(int *values, size_t n) {
    __shared__ int last;
    int carry = 0;
    for (size_t start = 0; start < n; start += THREADS) {
        size_t i = start + threadIdx.x;
        int prefix = carry + block_scan(i < n ? values[i] : 0);
        if (i < n)
            values[i] = prefix;
        if (threadIdx.x == THREADS - 1)
            last = prefix;
        __syncthreads();
        carry = last;
    }
}

__global__ void add_earlier_kernel(int *out, const int *totals, size_t n) {
    size_t first = (size_t)blockIdx.x * THREADS * EACH + threadIdx.x;
    for (int k = 0; k < EACH; k++)
        if (blockIdx.x > 0 && first + k * THREADS < n)
            out[first + k * THREADS] += totals[blockIdx.x - 1];
}

__global__ void pass_kernel(const int *in, int *out, size_t n, size_t distance) {
    size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x;
    if (i < n)
        out[i] = in[i] + (i >= distance ? in[i - distance] : 0);
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    size_t tiles = (n + THREADS * EACH - 1) / (THREADS * EACH);
    int passes = 1;
    while (PASSES && (size_t)1 << passes < n)
        passes++;
    for (int pass = 0; PASSES && n > 0 && pass < passes; pass++) {
        int *to = (passes - pass) % 2 ? out : work;
        pass_kernel<<<tiles, THREADS>>>(in, to, n, (size_t)1 << pass);
        in = to;
    }
    if (RELAY)
        cudaMemset(work, 0, 2 * tiles * sizeof(int));
    if (!PASSES && tiles > 0)
        scan_tiles_kernel<<<tiles, THREADS>>>(in, out, work, n);
    if (!PASSES && !RELAY && tiles > 1) {
        if (WALK)
            walk_kernel<<<1, THREADS>>>(work, tiles);
        else
            prefix_sums(work, work, work + tiles, tiles);
        add_earlier_kernel<<<tiles, THREADS>>>(out, work, n);
    }
    return cudaGetLastError();
}
