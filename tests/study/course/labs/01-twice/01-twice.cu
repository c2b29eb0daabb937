#include <stdio.h>

__global__ void twice_kernel(const int *in, int *out, int n) {
    /* TODO 1 */
}

extern "C" cudaError_t twice(const int *in, int *out, int n) {
    /* TODO 2 */
    return cudaGetLastError();
}
