// The children are launched before the middle that they need is written.
// expect: build_terrain failed global-race
#include <cuda_runtime.h>

__device__ int raise_middle(int *heights, const int *bumps, int left, int right) {
    int middle = (left + right) / 2;
    heights[middle] = (heights[left] + heights[right]) / 2 + bumps[middle];
    return middle;
}

__device__ void raise_serially(int *heights, const int *bumps, int left, int right) {
    if (right - left < 2)
        return;
    int middle = raise_middle(heights, bumps, left, right);
    raise_serially(heights, bumps, left, middle);
    raise_serially(heights, bumps, middle, right);
}

enum {
    LONGEST_SERIAL_SPAN = 512
};

__global__ void terrain_kernel(int *heights, const int *bumps, int left, int right) {
    if (right - left <= LONGEST_SERIAL_SPAN) {
        raise_serially(heights, bumps, left, right);
        return;
    }
    int middle = (left + right) / 2;
    terrain_kernel<<<1, 1, 0, cudaStreamFireAndForget>>>(heights, bumps, left, middle);
    terrain_kernel<<<1, 1, 0, cudaStreamFireAndForget>>>(heights, bumps, middle, right);
    raise_middle(heights, bumps, left, right);
}

extern "C" cudaError_t build_terrain(int *heights, const int *bumps, int n) {
    terrain_kernel<<<1, 1>>>(heights, bumps, 0, n - 1);
    return cudaGetLastError();
}
