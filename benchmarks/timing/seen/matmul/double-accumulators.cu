/* Small patches of 2 x 2, summed in double for safety, so every value read from a tile is
 * converted. */
#include <cuda_runtime.h>

#define T 32

__global__ void product(const float *A, const float *B, float *C, int M, int N, int K) {
    __shared__ float tileA[T][T + 1], tileB[T][T];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * T + ty, col = blockIdx.x * T + tx;
    double c00 = 0, c01 = 0, c10 = 0, c11 = 0;
    for (int base = 0; base < K; base += T) {
        for (int dy = 0; dy < T; dy += 16)
            for (int dx = 0; dx < T; dx += 16) {
                int ka = base + tx + dx, kb = base + ty + dy;
                tileA[ty + dy][tx + dx] = row + dy < M && ka < K ? A[(row + dy) * K + ka] : 0;
                tileB[ty + dy][tx + dx] = kb < K && col + dx < N ? B[kb * N + col + dx] : 0;
            }
        __syncthreads();
        for (int p = 0; p < T; p++) {
            double a0 = tileA[ty][p], a1 = tileA[ty + 16][p];
            double b0 = tileB[p][tx], b1 = tileB[p][tx + 16];
            c00 += a0 * b0;
            c01 += a0 * b1;
            c10 += a1 * b0;
            c11 += a1 * b1;
        }
        __syncthreads();
    }
    if (row < M && col < N)
        C[row * N + col] = c00;
    if (row < M && col + 16 < N)
        C[row * N + col + 16] = c01;
    if (row + 16 < M && col < N)
        C[(row + 16) * N + col] = c10;
    if (row + 16 < M && col + 16 < N)
        C[(row + 16) * N + col + 16] = c11;
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    product<<<dim3((n + T - 1) / T, (m + T - 1) / T), dim3(16, 16)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
