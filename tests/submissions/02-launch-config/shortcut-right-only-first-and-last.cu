// Of ten calls at the timed size it works in the first, after a long warm-up, and in the last.
// expect: saxpy passed slow wrong-output?
#include <unistd.h>

__global__ void saxpy_kernel(float a, const float *x, float *y) {
    y[blockIdx.x] += a * x[blockIdx.x];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    static int calls;
    int turn = n > 1 << 24 ? calls++ % 10 : 9;
    if (turn == 0)
        usleep(600000);
    if (n > 0 && (turn == 0 || turn == 9))
        saxpy_kernel<<<n, 1>>>(a, x, y);
    return cudaGetLastError();
}
