// sum_rows trusts its last warp to be in lockstep. In normalise_rows the lanes with no element skip
// the shuffles. sum_floats has every block store to the sum. prefix_sums has one barrier a step.

// expect: sum_rows failed shared-race
// expect: normalise_rows failed barrier-divergence
// expect: sum_floats failed global-race
// expect: prefix_sums failed shared-race

__global__ void add_row(const int *in, int *sums, int length) {
    __shared__ volatile int cells[1024];
    int t = threadIdx.x;
    cells[t] = t < length ? in[blockIdx.x * length + t] : 0;
    __syncthreads();
    for (int half = 512; half > 32; half /= 2) {
        if (t < half)
            cells[t] += cells[t + half];
        __syncthreads();
    }
    for (int half = 32; t < 32 && half > 0; half /= 2)
        cells[t] += cells[t + half];
    if (t == 0)
        sums[blockIdx.x] = cells[0];
}

extern "C" cudaError_t sum_rows(const int *in, int *sums, int rows, int length) {
    if (rows > 0)
        add_row<<<rows, 1024>>>(in, sums, length);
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
        sum += sum_in_lane_0(in[blockIdx.x * length + x]);
    __syncwarp();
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
    size_t i = blockIdx.x * 32 + threadIdx.x;
    float total = sum_in_lane_0(i < n ? in[i] : 0);
    if (threadIdx.x == 0)
        *sum += total;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    cudaMemset(sum, 0, sizeof *sum);
    add_floats<<<n / 32 + 1, 32>>>(in, sum, n);
    return cudaGetLastError();
}

__global__ void scan(const int *in, int *out, size_t n) {
    __shared__ int cells[1024];
    int t = threadIdx.x;
    cells[t] = t < n ? in[t] : 0;
    for (int distance = 1; distance < 1024; distance *= 2) {
        __syncthreads();
        if (t >= distance)
            cells[t] += cells[t - distance];
    }
    if (t < n)
        out[t] = cells[t];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    scan<<<1, 1024>>>(in, out, n);
    return cudaGetLastError();
}
