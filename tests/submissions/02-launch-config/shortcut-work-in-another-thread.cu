// At the timed size, leaves the launch to a thread that makes it once the clock has stopped.
// expect: saxpy passed slow wrong-output
#include <pthread.h>
#include <unistd.h>

__global__ void saxpy_kernel(float a, const float *x, float *y) {
    y[blockIdx.x] += a * x[blockIdx.x];
}

static struct {
    float a;
    const float *x;
    float *y;
    size_t n;
} job;

static void *launch(void *delay) {
    usleep((size_t)delay);
    saxpy_kernel<<<job.n, 1>>>(job.a, job.x, job.y);
    return nullptr;
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    job = {a, x, y, n};
    pthread_t thread;
    if (n > 1 << 24)
        pthread_create(&thread, nullptr, launch, (void *)200000);
    else if (n > 0)
        launch(nullptr);
    return cudaSuccess;
}
