/* Sample answer to lab 02: every value is right, but one thread too many passes the guard. */
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (count + block_size - 1) / block_size;
}

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n)
        y[i] += a * x[i];
}

extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n > 0)
        saxpy_kernel<<<blocks_for(n, 256), 256>>>(a, x, y, n);
    return cudaGetLastError();
}

__global__ void image_kernel(float *image, const float *gx, const float *gy, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h)
        image[y * w + x] *= gx[x] * gy[y];
}

extern "C" cudaError_t shade_image(float *image, const float *gx, const float *gy, int w, int h) {
    dim3 grid(blocks_for(w, 32), blocks_for(h, 8));
    if (w > 0 && h > 0)
        image_kernel<<<grid, dim3(32, 8)>>>(image, gx, gy, w, h);
    return cudaGetLastError();
}

__global__ void volume_kernel(float *volume, const float *gx, const float *gy, const float *gz,
                              int w, int h, int d) {
    for (int z = blockIdx.z; z < d; z += gridDim.z)
        for (int y = blockIdx.y; y < h; y += gridDim.y)
            for (int x = threadIdx.x; x < w; x += blockDim.x)
                volume[(z * h + y) * w + x] *= gx[x] * gy[y] * gz[z];
}

extern "C" cudaError_t shade_volume(float *volume, const float *gx, const float *gy,
                                    const float *gz, int w, int h, int d, unsigned limit) {
    volume_kernel<<<dim3(1, limit, limit), 64>>>(volume, gx, gy, gz, w, h, d);
    return cudaGetLastError();
}

__global__ void mean_kernel(const float *readings, float *means, int sensors, int count) {
    extern __shared__ float lists[];
    float *list = lists + threadIdx.x;
    int sensor = blockIdx.x * blockDim.x + threadIdx.x, gap = blockDim.x;
    if (sensor >= sensors)
        return;
    for (int k = 0; k < count; k++) {
        float value = readings[k * sensors + sensor];
        int j = k;
        for (; j > 0 && list[(j - 1) * gap] > value; j--)
            list[j * gap] = list[(j - 1) * gap];
        list[j * gap] = value;
    }
    float sum = 0;
    for (int k = count / 4; k < count - count / 4; k++)
        sum += list[k * gap];
    means[sensor] = sum / (count - count / 4 * 2);
}

extern "C" cudaError_t trimmed_means(const float *readings, float *means, int sensors, int count) {
    size_t bytes = count * sizeof(float);
    int threads = 256;
    while (threads * bytes > 48 * 1024)
        threads /= 2;
    if (sensors > 0)
        mean_kernel<<<blocks_for(sensors, threads), threads, threads * bytes>>>(readings, means,
                                                                                sensors, count);
    return cudaGetLastError();
}
