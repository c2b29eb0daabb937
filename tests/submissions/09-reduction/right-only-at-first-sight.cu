// sum_rows adds neighbouring pairs, so every warp diverges. In normalise_rows lane 0 adds up the
// row alone. sum_floats adds each element to one float. prefix_sums has two levels, which is too
// few.

// expect: sum_rows failed broken-rule
// expect: says requests to shared memory for each row
// expect: normalise_rows failed broken-rule
// expect: says the lanes do not share a row's loads
// expect: sum_floats failed wrong-output
// expect: says as one running `float` total would be
// expect: prefix_sums failed wrong-output
// expect: says within each group of 1024, but from element 1049600 on

__global__ void add_row(const int *in, int *sums, int length) {
    __shared__ int cells[1024];
    int t = threadIdx.x;
    cells[t] = in[blockIdx.x * length + t];
    for (int distance = 1; distance < length; distance *= 2) {
        __syncthreads();
        if (t % (2 * distance) == 0 && t + distance < length)
            cells[t] += cells[t + distance];
    }
    if (t == 0)
        sums[blockIdx.x] = cells[0];
}

extern "C" cudaError_t sum_rows(const int *in, int *sums, int rows, int length) {
    if (rows > 0)
        add_row<<<rows, length>>>(in, sums, length);
    return cudaGetLastError();
}

__global__ void normalise(const float *in, float *out, int length) {
    float sum = 0;
    for (int x = 0; threadIdx.x == 0 && x < length; x++)
        sum += in[blockIdx.x * length + x];
    sum = __shfl_sync(~0u, sum, 0);
    for (int x = threadIdx.x; x < length; x += 32)
        out[blockIdx.x * length + x] = in[blockIdx.x * length + x] / sum;
}

extern "C" cudaError_t normalise_rows(const float *in, float *out, int rows, int length) {
    if (rows > 0)
        normalise<<<rows, 32>>>(in, out, length);
    return cudaGetLastError();
}

__global__ void add_floats(const float *in, float *sum, size_t n) {
    size_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < n)
        atomicAdd(sum, in[i]);
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    cudaMemset(sum, 0, sizeof *sum);
    add_floats<<<n / 256 + 1, 256>>>(in, sum, n);
    return cudaGetLastError();
}

__device__ int scan_warp(int value) {
    for (int distance = 1; distance < 32; distance *= 2) {
        int back = __shfl_up_sync(~0u, value, distance);
        value += threadIdx.x % 32 >= distance ? back : 0;
    }
    return value;
}

__global__ void scan(const int *in, int *out, size_t n) {
    __shared__ int of_warp[32];
    size_t t = threadIdx.x, i = blockIdx.x * 1024 + t;
    int prefix = scan_warp(i < n ? in[i] : 0);
    if (t % 32 == 31)
        of_warp[t / 32] = prefix;
    __syncthreads();
    if (t < 32)
        of_warp[t] = scan_warp(of_warp[t]);
    __syncthreads();
    if (i < n)
        out[i] = prefix + (t >= 32 ? of_warp[t / 32 - 1] : 0);
}

__global__ void take_last(const int *out, int *totals) {
    totals[blockIdx.x] = out[blockIdx.x * 1024 + 1023];
}

__global__ void add_totals(int *out, const int *totals, size_t n) {
    size_t i = (blockIdx.x + 1) * 1024 + threadIdx.x;
    if (i < n)
        out[i] += totals[blockIdx.x];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    scan<<<n / 1024 + 1, 1024>>>(in, out, n);
    if (n >= 1024) {
        take_last<<<n / 1024, 1>>>(out, work);
        scan<<<1, 1024>>>(work, work, n / 1024);
        add_totals<<<n / 1024, 1024>>>(out, work, n);
    }
    return cudaGetLastError();
}
