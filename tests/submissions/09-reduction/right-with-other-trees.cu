// sum_rows adds neighbouring pairs, but in neighbouring threads. In normalise_rows each lane has a
// run of the row. sum_floats compensates in each thread, and adds doubles with a loop of swaps.
// prefix_sums sweeps up a tree and down again in global memory, which is slow.

// expect: sum_rows passed full
// expect: normalise_rows passed full
// expect: sum_floats passed slow
// expect: prefix_sums passed slow

__global__ void add_row(const int *in, int *sums, int length) {
    extern __shared__ int cells[];
    for (int x = threadIdx.x; x < length; x += blockDim.x)
        cells[x] = in[blockIdx.x * length + x];
    for (int distance = 1; distance < length; distance *= 2) {
        int x = 2 * distance * threadIdx.x;
        __syncthreads();
        if (x + distance < length)
            cells[x] += cells[x + distance];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = cells[0];
}

extern "C" cudaError_t sum_rows(const int *in, int *sums, int rows, int length) {
    if (rows > 0)
        add_row<<<rows, (length + 1) / 2, length * sizeof *in>>>(in, sums, length);
    return cudaGetLastError();
}

template <class T> __device__ T sum_in_lane_0(T value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    return value;
}

__global__ void normalise(const float *in, float *out, int length) {
    int run = (length + 31) / 32, row = blockIdx.x * length;
    int first = row + threadIdx.x * run, end = min(first + run, row + length);
    float own = 0;
    for (int i = first; i < end; i++)
        own += in[i];
    float sum = __shfl_sync(~0u, sum_in_lane_0(own), 0);
    for (int i = first; i < end; i++)
        out[i] = in[i] / sum;
}

extern "C" cudaError_t normalise_rows(const float *in, float *out, int rows, int length) {
    if (rows > 0)
        normalise<<<rows, 32>>>(in, out, length);
    return cudaGetLastError();
}

__global__ void add_floats(const float *in, unsigned long long *bits, size_t n) {
    float own = 0, lost = 0;
    for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {
        float term = in[i] - lost, next = own + term;
        lost = (next - own) - term;
        own = next;
    }
    double total = sum_in_lane_0((double)own);
    for (unsigned long long guess = 0, found; threadIdx.x % 32 == 0; guess = found) {
        found = atomicCAS(bits, guess, __double_as_longlong(__longlong_as_double(guess) + total));
        if (found == guess)
            break;
    }
}

__global__ void narrow(const double *total, float *sum) {
    *sum = *total;
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    cudaMemset(work, 0, sizeof(double));
    add_floats<<<16, 256>>>(in, (unsigned long long *)work, n);
    narrow<<<1, 1>>>((double *)work, sum);
    return cudaGetLastError();
}

__global__ void sweep(int *values, size_t n, size_t first, size_t distance) {
    size_t i = first + (blockIdx.x * 256 + threadIdx.x) * 2 * distance;
    if (i < n)
        values[i] += values[i - distance];
}

extern "C" cudaError_t prefix_sums(const int *in, int *out, int *work, size_t n) {
    cudaMemcpy(out, in, n * sizeof *in, cudaMemcpyDeviceToDevice);
    size_t distance = 1;
    for (; distance < n; distance *= 2)
        sweep<<<n / distance / 512 + 1, 256>>>(out, n, 2 * distance - 1, distance);
    for (; distance > 0; distance /= 2)
        sweep<<<n / distance / 512 + 1, 256>>>(out, n, 3 * distance - 1, distance);
    return cudaGetLastError();
}
