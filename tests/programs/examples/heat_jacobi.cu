// Jacobi sweeps of a heated plate, with the largest change found by an integer atomicMax.
#include "example.cuh"

constexpr int width = 22, height = 14;

__global__ void sweep(const float *in, float *out, int *largest) {
    int x = global_thread() + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1, i = y * width + x;
    if (x >= width - 1 || y >= height - 1)
        return;
    // Scaling by a quarter is exact, so fusing it with the subtraction changes nothing.
    float mean = 0.25f * ((in[i - 1] + in[i + 1]) + (in[i - width] + in[i + width]));
    out[i] = mean;
    // Floats without a sign are ordered as their bits are.
    atomicMax(largest, __float_as_int(fabsf(mean - in[i])));
}

int main() {
    auto start = [](int i) { return i < width ? 100.0f : i % width == 0 ? 40.0f : 0.0f; };
    Buffer<float> first(width * height, start), second(width * height, start), change(1);
    float *from = first, *to = second;
    for (int step = 1; step <= 30; step++) {
        CHECK(cudaMemsetAsync(change, 0, sizeof(float)));
        sweep<<<dim3(3, 2), dim3(8, 8)>>>(from, to, (int *)change.device);
        exchange(from, to);
        if (step % 6 == 0)
            printf("sweep %d changes %.9g\n", step, *change.read());
    }

    first.print("plate");
    return 0;
}
