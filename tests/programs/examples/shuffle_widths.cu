// Sorts, scans and rotations within sections of a warp, shuffling 32-bit and 64-bit values.
#include "example.cuh"

__device__ double sort_section(double value, int width) {
    int lane = threadIdx.x % width;
    for (int run = 2; run <= width; run *= 2)
        for (int distance = run / 2; distance > 0; distance /= 2) {
            double other = __shfl_xor_sync(whole_warp, value, distance, width);
            value = !(lane & run) == !(lane & distance) ? fmin(value, other) : fmax(value, other);
        }

    return value;
}

__device__ long long scan_section(long long value, int width) {
    for (int step = 1; step < width; step *= 2) {
        long long below = __shfl_up_sync(whole_warp, value, step, width);
        if (threadIdx.x % width >= step)
            value += below;
    }

    return value;
}

__global__ void sections(Bits *table, int width) {
    int t = threadIdx.x;
    double sorted = sort_section(noise(t), width);
    long long scanned = scan_section(noise(t), width);
    int rotated = __shfl_sync(whole_warp, t, t + 3, width);
    float shifted = __shfl_down_sync(whole_warp, t * 0.5f, 1, width);
    store_column(table, sorted, scanned, rotated, shifted);
}

int main() {
    for (int width = 2; width <= 32; width *= 2)
        tabulate("sorted scanned rotated shifted", sections, 64, width);
    return 0;
}
