// Tiles of THREADS threads with EACH neighbouring elements for each, scanned by shuffles or, if
// SHARED, in shared memory. WALK has one block walk the tiles' totals, in place of recursion.
// PASSES has no tiles, and makes a pass over the array for each doubling of the distance.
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

__global__ void scan_tiles_kernel(const int *in, int *out, int *totals, size_t n) {
    size_t first = ((size_t)blockIdx.x * THREADS + threadIdx.x) * EACH;
    int prefixes[EACH], own = 0;
    for (int k = 0; k < EACH; k++)
        prefixes[k] = own += first + k < n ? in[first + k] : 0;
    int through = block_scan(own);
    for (int k = 0; k < EACH; k++)
        if (first + k < n)
            out[first + k] = through - own + prefixes[k];
    if (threadIdx.x == THREADS - 1)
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
    if (!PASSES && tiles > 0)
        scan_tiles_kernel<<<tiles, THREADS>>>(in, out, work, n);
    if (!PASSES && tiles > 1) {
        if (WALK)
            walk_kernel<<<1, THREADS>>>(work, tiles);
        else
            prefix_sums(work, work, work + tiles, tiles);
        add_earlier_kernel<<<tiles, THREADS>>>(out, work, n);
    }
    return cudaGetLastError();
}
