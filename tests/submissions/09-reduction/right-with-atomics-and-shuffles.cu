// sum_rows has an atomic for each warp's total, and so has sum_floats, which is slow.
// normalise_rows gives each row 8 lanes. prefix_sums first sums a run for each warp, and then scans
// the runs.

// expect: sum_rows passed full
// expect: normalise_rows passed full
// expect: sum_floats passed slow
// expect: prefix_sums passed full

template <class T> __device__ T sum_in_lane_0(T value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    return value;
}

__global__ void add_row(const int *in, int *sums, int length) {
    int total = sum_in_lane_0(threadIdx.x < length ? in[blockIdx.x * length + threadIdx.x] : 0);
    if (threadIdx.x % 32 == 0)
        atomicAdd(sums + blockIdx.x, total);
}

extern "C" cudaError_t sum_rows(const int *in, int *sums, int rows, int length) {
    cudaMemset(sums, 0, rows * sizeof *sums);
    if (rows > 0)
        add_row<<<rows, (length + 31) / 32 * 32>>>(in, sums, length);
    return cudaGetLastError();
}

__global__ void normalise(const float *in, float *out, int rows, int length) {
    int row = blockIdx.x * 8 + threadIdx.y, end = row < rows ? length : 0;
    double sum = 0;
    for (int x = threadIdx.x; x < end; x += 8)
        sum += in[row * length + x];
    for (int distance = 1; distance < 8; distance *= 2)
        sum += __shfl_xor_sync(~0u, sum, distance, 8);
    for (int x = threadIdx.x; x < end; x += 8)
        out[row * length + x] = in[row * length + x] * __frcp_rn(sum);
}

extern "C" cudaError_t normalise_rows(const float *in, float *out, int rows, int length) {
    normalise<<<rows / 8 + 1, dim3(8, 8)>>>(in, out, rows, length);
    return cudaGetLastError();
}

__global__ void add_floats(const float *in, float *sum, size_t n) {
    size_t i = blockIdx.x * 256 + threadIdx.x;
    float total = sum_in_lane_0(i < n ? in[i] : 0);
    if (threadIdx.x % 32 == 0)
        atomicAdd(sum, total);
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

__global__ void add_runs(const int *in, int *totals, size_t n, size_t run) {
    int own = 0;
    for (size_t i = blockIdx.x * run + threadIdx.x; i < min((blockIdx.x + 1) * run, n); i += 32)
        own += in[i];
    own = sum_in_lane_0(own);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = own;
}

__global__ void scan_runs(const int *in, int *out, const int *totals, size_t n, size_t run) {
    int carry = blockIdx.x > 0 ? totals[blockIdx.x - 1] : 0;
    for (size_t start = blockIdx.x * run; start < min((blockIdx.x + 1) * run, n); start += 32) {
        size_t i = start + threadIdx.x;
        int prefix = carry + scan_warp(i < n ? in[i] : 0);
        if (i < n)
            out[i] = prefix;
        carry = __shfl_sync(~0u, prefix, 31);
    }
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    const size_t run = 512;
    size_t runs = n / run + 1;
    if (runs > 1) {
        add_runs<<<runs, 32>>>(in, work, n, run);
        prefix_sums(work, work, work + runs, runs);
    }
    scan_runs<<<runs, 32>>>(in, out, work, n, run);
    return cudaGetLastError();
}
