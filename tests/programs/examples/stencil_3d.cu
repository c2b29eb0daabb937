// A seven-point stencil on a periodic volume, with three-dimensional blocks and grids.
#include "example.cuh"

constexpr int nx = 13, ny = 10, nz = 7;

__device__ int cell(int x, int y, int z) {
    return ((z + nz) % nz * ny + (y + ny) % ny) * nx + (x + nx) % nx;
}

__global__ void diffuse(const int *in, int *out) {
    int x = global_thread(), y = blockIdx.y * blockDim.y + threadIdx.y,
        z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= nx || y >= ny || z >= nz)
        return;
    int around = 0;
    for (int d = -1; d <= 1; d += 2)
        around += in[cell(x + d, y, z)] + in[cell(x, y + d, z)] + in[cell(x, y, z + d)];
    out[cell(x, y, z)] = (4 * in[cell(x, y, z)] + around) / 10;
}

int main() {
    Buffer<int> first(nx * ny * nz, [](int i) { return int(noise(i) % 200000) - 100000; }),
        second(nx * ny * nz);
    Buffer<int> *from = &first, *to = &second;
    for (int step = 0; step < 4; step++) {
        diffuse<<<dim3(3, 3, 3), dim3(5, 4, 3)>>>(*from, *to);
        to->print("volume");
        exchange(from, to);
    }

    return 0;
}
