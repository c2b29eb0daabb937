// Each is right if warps and blocks run in order, and an absent lane gives 0. sum_rows shuffles in
// a warp that is not full. In normalise_rows the lanes with no element leave first. sum_floats
// takes a fence for a barrier between blocks. prefix_sums takes its turns from an atomic.

// expect: sum_rows failed barrier-divergence@13
// expect: normalise_rows failed barrier-divergence@13
// expect: says and that is undefined
// expect: sum_floats failed global-race@63
// expect: helps a fence orders only its own thread's accesses
// expect: prefix_sums failed global-race@86
template <typename T> __device__ T sum_warp(T value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    return __shfl_sync(~0u, value, 0);
}

__global__ void add_row(const int *in, int *sums, int length) {
    int total = sum_warp(in[blockIdx.x * length + threadIdx.x]);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&sums[blockIdx.x], total);
}

extern "C" cudaError_t sum_rows(const int *in, int *sums, int rows, int length) {
    if (rows == 0)
        return cudaSuccess;
    cudaMemset(sums, 0, rows * sizeof *sums);
    add_row<<<rows, length>>>(in, sums, length);
    return cudaGetLastError();
}

__global__ void normalise(const float *in, float *out, int length) {
    if (threadIdx.x >= length)
        return;
    float own = 0;
    for (int x = threadIdx.x; x < length; x += 32)
        own += in[blockIdx.x * length + x];
    float sum = sum_warp(own);
    for (int x = threadIdx.x; x < length; x += 32)
        out[blockIdx.x * length + x] = in[blockIdx.x * length + x] / sum;
}

extern "C" cudaError_t normalise_rows(const float *in, float *out, int rows, int length) {
    if (rows > 0)
        normalise<<<rows, 32>>>(in, out, length);
    return cudaGetLastError();
}

enum {
    BLOCKS = 64
};

__device__ float sum_share(const float *in, size_t n) {
    float own = 0;
    for (size_t i = blockIdx.x * 32 + threadIdx.x; i < n; i += BLOCKS * 32)
        own += in[i];
    return sum_warp(own);
}

__global__ void add_floats(const float *in, float *sum, volatile float *totals, size_t n) {
    float total = sum_share(in, n);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total + (blockIdx.x > 0 ? totals[blockIdx.x - 1] : 0);
    __threadfence();
    if (threadIdx.x == 0 && blockIdx.x == BLOCKS - 1)
        *sum = totals[BLOCKS - 1];
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    add_floats<<<BLOCKS, 32>>>(in, sum, work, n);
    return cudaGetLastError();
}

__device__ int scan_warp(int value) {
    for (int distance = 1; distance < 32; distance *= 2) {
        int back = __shfl_up_sync(~0u, value, distance);
        value += threadIdx.x % 32 >= distance ? back : 0;
    }
    return value;
}

__global__ void scan(const int *in, int *out, int *carry, size_t n) {
    size_t i = blockIdx.x * 256 + threadIdx.x;
    int prefix = scan_warp(i < n ? in[i] : 0);
    int before = 0;
    if (threadIdx.x % 32 == 31)
        before = atomicAdd(carry, prefix);
    before = __shfl_sync(~0u, before, 31);
    if (i < n)
        out[i] = before + prefix;
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    cudaMemset(work, 0, sizeof *work);
    scan<<<n / 256 + 1, 256>>>(in, out, work, n);
    return cudaGetLastError();
}
