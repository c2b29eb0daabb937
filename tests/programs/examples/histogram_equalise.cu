// Histogram equalisation of a dull image, with a private histogram in each block.
#include "example.cuh"

constexpr int n = 61 * 47, levels = 256;

__global__ void count_levels(const uint8_t *image, unsigned *bins) {
    __shared__ unsigned local[levels];
    for (int b = threadIdx.x; b < levels; b += blockDim.x)
        local[b] = 0;
    __syncthreads(); // the bins are clear
    for (int i = global_thread(); i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&local[image[i]], 1);
    __syncthreads(); // the counts are final
    for (int b = threadIdx.x; b < levels; b += blockDim.x)
        if (local[b])
            atomicAdd(&bins[b], local[b]);
}

__global__ void make_curve(const unsigned *bins, uint8_t *curve) {
    unsigned darker = 0;
    for (int b = 0; b <= threadIdx.x; b++)
        darker += bins[b];
    curve[threadIdx.x] = darker * (levels - 1) / n;
}

__global__ void apply_curve(uint8_t *image, const uint8_t *curve) {
    if (int i = global_thread(); i < n)
        image[i] = curve[image[i]];
}

int main() {
    Buffer<uint8_t> image(n, [](int i) { return 90 + noise(i) % 40 + noise(i, 1) % 30; });
    Buffer<uint8_t> curve(levels);
    Buffer<unsigned> bins(levels);
    count_levels<<<5, 96>>>(image, bins);
    make_curve<<<1, levels>>>(bins, curve);
    apply_curve<<<(n + 127) / 128, 128>>>(image, curve);
    bins.print("bins");
    curve.print("curve");
    image.print("image");
    return 0;
}
