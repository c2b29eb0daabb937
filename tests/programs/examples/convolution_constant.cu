// A 2D convolution with its filter in constant memory and a halo in shared memory.
#include "example.cuh"

constexpr int width = 29, height = 19, radius = 2, span = 2 * radius + 1, tile = 8;

__constant__ int filter[span][span];

__global__ void convolve(const uint8_t *in, int *out) {
    constexpr int side = tile + 2 * radius;
    __shared__ uint8_t staged[side][side];
    int left = blockIdx.x * tile, top = blockIdx.y * tile;
    for (int i = threadIdx.y * tile + threadIdx.x; i < side * side; i += tile * tile) {
        int x = min(max(left + i % side - radius, 0), width - 1);
        int y = min(max(top + i / side - radius, 0), height - 1);
        staged[i / side][i % side] = in[y * width + x];
    }

    __syncthreads(); // the tile and its halo are loaded
    int sum = 0, x = left + threadIdx.x, y = top + threadIdx.y;
    for (int dy = 0; dy < span; dy++)
        for (int dx = 0; dx < span; dx++)
            sum += filter[dy][dx] * staged[threadIdx.y + dy][threadIdx.x + dx];
    if (x < width && y < height)
        out[y * width + x] = sum;
}

int main() {
    Buffer<uint8_t> in(width * height, [](int i) { return uint8_t(noise(i)); });
    Buffer<int> out(width * height);
    const int taps[3][span] = {{1, 4, 6, 4, 1}, {-1, -2, 0, 2, 1}, {1, 0, -2, 0, 1}};
    const char *names[] = {"blur", "slope", "curvature"};
    for (int f = 0; f < 3; f++) {
        int weights[span][span];
        for (int i = 0; i < span * span; i++)
            weights[i / span][i % span] = taps[0][i / span] * taps[f][i % span];
        CHECK(cudaMemcpyToSymbol(filter, weights, sizeof weights));
        convolve<<<dim3(4, 3), dim3(tile, tile)>>>(in, out);
        out.print(names[f]);
    }

    return 0;
}
