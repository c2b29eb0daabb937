// sum_rows halves an odd number by rounding down. normalise_rows shuffles down, so only lane 0 has
// the sum. sum_floats rounds its block count down. prefix_sums adds no earlier tile's total.

// expect: sum_rows failed wrong-output
// expect: normalise_rows failed wrong-output
// expect: sum_floats failed wrong-output
// expect: says `sum[0]` is the sum of only the first 992 of its 1000 terms
// expect: prefix_sums failed wrong-output
// expect: says within each group of 32, but from element 32 on

__global__ void add_row(const int *in, int *sums, int length) {
    __shared__ int cells[1024];
    cells[threadIdx.x] = in[blockIdx.x * length + threadIdx.x];
    for (int half = length / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            cells[threadIdx.x] += cells[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = cells[0];
}

extern "C" cudaError_t sum_rows(const int *in, int *sums, int rows, int length) {
    if (rows > 0)
        add_row<<<rows, length>>>(in, sums, length);
    return cudaGetLastError();
}

template <class T> __device__ T sum_in_lane_0(T value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    return value;
}

__global__ void normalise(const float *in, float *out, int length) {
    float sum = 0;
    for (int x = threadIdx.x; x < length; x += 32)
        sum += in[blockIdx.x * length + x];
    sum = sum_in_lane_0(sum);
    for (int x = threadIdx.x; x < length; x += 32)
        out[blockIdx.x * length + x] = in[blockIdx.x * length + x] / sum;
}

extern "C" cudaError_t normalise_rows(const float *in, float *out, int rows, int length) {
    if (rows > 0)
        normalise<<<rows, 32>>>(in, out, length);
    return cudaGetLastError();
}

__global__ void add_floats(const float *in, float *sum) {
    float total = sum_in_lane_0(in[blockIdx.x * 32 + threadIdx.x]);
    if (threadIdx.x == 0)
        atomicAdd(sum, total);
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    cudaMemset(sum, 0, sizeof *sum);
    add_floats<<<n / 32, 32>>>(in, sum);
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
    size_t i = blockIdx.x * 32 + threadIdx.x;
    int prefix = scan_warp(i < n ? in[i] : 0);
    if (i < n)
        out[i] = prefix;
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    scan<<<n / 32 + 1, 32>>>(in, out, n);
    return cudaGetLastError();
}
