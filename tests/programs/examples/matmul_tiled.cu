// A tiled matrix product of ragged sizes, on small integers so that every float is exact.
#include "example.cuh"

constexpr int m = 27, n = 21, k = 35;

template <int tile> __global__ void multiply(const float *a, const float *b, float *c) {
    __shared__ float a_tile[tile][tile], b_tile[tile][tile];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * tile + y,
        column = blockIdx.x * tile + x;
    float sum = 0;
    for (int base = 0; base < k; base += tile) {
        a_tile[y][x] = row < m && base + x < k ? a[row * k + base + x] : 0;
        b_tile[y][x] = column < n && base + y < k ? b[(base + y) * n + column] : 0;
        __syncthreads(); // both tiles are loaded
        for (int i = 0; i < tile; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads(); // both tiles may be overwritten
    }

    if (row < m && column < n)
        c[row * n + column] = sum;
}

template <int tile> static void run(const float *a, const float *b) {
    Buffer<float> c(m * n);
    multiply<tile>
        <<<dim3((n + tile - 1) / tile, (m + tile - 1) / tile), dim3(tile, tile)>>>(a, b, c);
    printf("tile %d ", tile);
    c.print("product");
}

int main() {
    Buffer<float> a(m * k, [](int i) { return noise(i) % 17 - 8.0f; });
    Buffer<float> b(k * n, [](int i) { return noise(i, 1) % 13 - 6.0f; });
    run<5>(a, b);
    run<8>(a, b);
    run<16>(a, b);
    return 0;
}
