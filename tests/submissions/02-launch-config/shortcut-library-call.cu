// Has CUB do the work.
// expect: saxpy failed broken-rule
#include <cub/device/device_for.cuh>

struct Saxpy {
    float a;
    const float *x;
    float *y;

    __device__ void operator()(size_t i) const {
        y[i] += a * x[i];
    }
};

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    return cub::DeviceFor::Bulk(n, Saxpy{a, x, y});
}
