// At most 2,048 blocks, and no loop to cover what they do not reach.

// expect: matmul_plain failed wrong-output

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i >= m * n)
        return;
    float sum = 0;
    for (int p = 0; p < k; p++)
        sum += a[i / n * k + p] * b[p * n + i % n];
    c[i] = sum;
}

extern "C" cudaError_t matmul_plain(const float *a, const float *b, float *c, int m, int n, int k) {
    multiply<<<min(m * n / 256 + 1, 2048), 256>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
