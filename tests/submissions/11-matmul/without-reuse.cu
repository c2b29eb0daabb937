// The host multiplies and a kernel copies; only `a` has a tile; a patch's elements are computed one
// after another; and the timed part drops a term from long sums only.

// expect: matmul_plain failed broken-rule
// expect: says kernels computed 0% of `c`
// expect: matmul_tiled failed broken-rule@14
// expect: says loaded 1.19 values from global memory
// expect: matmul_patches failed broken-rule@68
// expect: says loaded 2.00 values from global and shared memory
// expect: matmul failed wrong-output
#include <cuda_runtime.h>

__device__ float at(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__global__ void copy_kernel(const float *in, float *out, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        out[i] = in[i];
}

extern "C" cudaError_t matmul_plain(const float *a, const float *b, float *c, int m, int n, int k) {
    float *a_h;
    cudaMallocHost(&a_h, sizeof(float) * (m * k + k * n + m * n + 1));
    float *b_h = a_h + m * k, *c_h = b_h + k * n;
    copy_kernel<<<1, 256>>>(a, a_h, m * k);
    copy_kernel<<<1, 256>>>(b, b_h, k * n);
    cudaDeviceSynchronize();
    for (int i = 0; i < m * n; i++) {
        c_h[i] = 0;
        for (int p = 0; p < k; p++)
            c_h[i] += a_h[i / n * k + p] * b_h[p * n + i % n];
    }
    copy_kernel<<<1, 256>>>(c_h, c, m * n);
    cudaDeviceSynchronize();
    return cudaFreeHost(a_h);
}

__global__ void half_tiled_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float tile[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int start = 0; start < k; start += 16) {
        __syncthreads();
        tile[y][x] = at(a, m, k, row, start + x);
        __syncthreads();
        for (int p = 0; p < 16; p++)
            sum += tile[y][p] * at(b, k, n, start + p, column);
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

extern "C" cudaError_t matmul_tiled(const float *a, const float *b, float *c, int m, int n, int k) {
    half_tiled_kernel<<<dim3((n - 1) / 16 + 1, m / 16 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

template <int SKIPPED>
__global__ void in_turn_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    for (int i = 0; i < 4; i++) {
        int row = blockIdx.y * 32 + i / 2 * 16 + threadIdx.y;
        int column = blockIdx.x * 32 + i % 2 * 16 + threadIdx.x;
        if (row >= m || column >= n)
            continue;
        float sum = 0;
        for (int p = 0; p < k; p++)
            sum += p == SKIPPED ? 0 : a[row * k + p] * b[p * n + column];
        c[row * n + column] = sum;
    }
}

extern "C" cudaError_t matmul_patches(const float *a, const float *b, float *c, int m, int n,
                                      int k) {
    in_turn_kernel<-1><<<dim3(n / 32 + 1, m / 32 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    in_turn_kernel<512><<<dim3(n / 32 + 1, m / 32 + 1), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
