// A kernel must return void.
// expect: build-failed @5
#include <cuda_runtime.h>

__global__ float fade_kernel(float x) { /* the mistake */
    return x;
}
