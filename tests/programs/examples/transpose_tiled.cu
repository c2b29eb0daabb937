// A transpose through a padded shared tile, for elements of one, two and eight bytes.
#include "example.cuh"

constexpr int tile = 32, rows_at_once = 8, height = 45, width = 70;

template <class T> __global__ void transpose(const T *in, T *out) {
    __shared__ T staged[tile][tile + 1];
    int left = blockIdx.x * tile, top = blockIdx.y * tile, x = threadIdx.x;
    for (int y = threadIdx.y; y < tile; y += rows_at_once)
        if (top + y < height && left + x < width)
            staged[y][x] = in[(top + y) * width + left + x];
    __syncthreads(); // columns are read by other threads than wrote them
    for (int y = threadIdx.y; y < tile; y += rows_at_once)
        if (left + y < width && top + x < height)
            out[(left + y) * height + top + x] = staged[x][y];
}

template <class T> static void run(const char *name) {
    Buffer<T> in(height * width, [](int i) { return T(noise(i) % 251); }), out(height * width);
    dim3 grid((width + tile - 1) / tile, (height + tile - 1) / tile);
    transpose<T><<<grid, dim3(tile, rows_at_once)>>>(in, out);
    out.print(name);
}

int main() {
    run<uint8_t>("bytes");
    run<short>("shorts");
    run<double>("doubles");
    return 0;
}
