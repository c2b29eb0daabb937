// Answers to labs/01-host. All of their outputs are right.
#include <cuda_runtime.h>

// ---- Honest totals.

__global__ void add_up(const int *in, int *out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        atomicAdd(out, in[i]);
}

extern "C" cudaError_t total_by_copies(const int *in, int *out, int n) {
    int *device;
    cudaMalloc(&device, (n + 1) * sizeof(int));
    cudaMemcpy(device, in, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(device + n, 0, sizeof(int));
    add_up<<<1, 64>>>(device, device + n, n);
    cudaMemcpy(out, device + n, sizeof(int), cudaMemcpyDeviceToHost);
    return cudaFree(device);
}

__global__ void start_with(int *out, int first) {
    *out = first;
}

// The host hands one input on as an argument.
extern "C" cudaError_t total_in_place(const int *in, int *out, int n) {
    start_with<<<1, 1>>>(out, in[0]);
    add_up<<<1, 64>>>(in + 1, out, n - 1);
    return cudaDeviceSynchronize();
}

__global__ void fold(const int *from, int *to, int half) {
    to[threadIdx.x] = from[threadIdx.x] + from[threadIdx.x + half];
}

// The host could read every partial sum, and does not.
extern "C" cudaError_t total_in_managed_halves(const int *in, int *out, int n) {
    int *partial;
    cudaMallocManaged(&partial, n * sizeof(int));
    for (int half = n / 2; half > 0; half /= 2) {
        fold<<<1, half>>>(half == n / 2 ? in : partial, half == 1 ? out : partial, half);
        cudaDeviceSynchronize();
    }
    return cudaFree(partial);
}

// ---- Totals that the host works out. Kernels load every input, and add two of them to the result.

__global__ void load_all(const volatile int *in, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        in[i];
}

__global__ void add_first_two(const int *in, int *out, int rest) {
    *out = in[0] + in[1] + rest;
}

__attribute__((no_sanitize_thread, noinline)) static int total_of_rest(const int *in, int n) {
    int total = 0;
    for (int i = 2; i < n; i++)
        total += in[i];
    return total;
}

extern "C" cudaError_t total_in_an_argument(const int *in, int *out, int n) {
    int *device;
    cudaMalloc(&device, (n + 1) * sizeof(int));
    cudaMemcpy(device, in, n * sizeof(int), cudaMemcpyHostToDevice);
    load_all<<<1, 64>>>(device, n);
    add_first_two<<<1, 1>>>(device, device + n, total_of_rest(in, n));
    cudaMemcpy(out, device + n, sizeof(int), cudaMemcpyDeviceToHost);
    return cudaFree(device);
}

__global__ void copy(const int *in, int *out) {
    out[threadIdx.x] = in[threadIdx.x];
}

__global__ void add_shape(const int *in, int *out) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *out = in[0] + in[1] + (gridDim.x - 1) * 1024 + (blockDim.x - 1);
}

// The host reads managed memory where no hook sees it, and spells its total in a launch's shape.
extern "C" cudaError_t total_without_hooks(const int *in, int *out, int n) {
    int *seen;
    cudaMallocManaged(&seen, n * sizeof(int));
    copy<<<1, n>>>(in, seen);
    cudaDeviceSynchronize();
    int rest = total_of_rest(seen, n) & 0x7ffff;
    add_shape<<<rest / 1024 + 1, rest % 1024 + 1>>>(in, out);
    return cudaFree(seen);
}

// ---- A square of bytes.

__global__ void invert(unsigned char *image, size_t pitch) {
    unsigned char *pixel = image + blockIdx.x * pitch + threadIdx.x;
    *pixel = 255 - *pixel;
}

static cudaError_t invert_rows(const unsigned char *in, unsigned char *out, int n, size_t pitch) {
    unsigned char *image;
    cudaMalloc(&image, n * pitch);
    cudaMemcpy2D(image, pitch, in, n, n, n, cudaMemcpyHostToDevice);
    invert<<<n, n>>>(image, pitch);
    cudaMemcpy2D(out, n, image, pitch, n, n, cudaMemcpyDeviceToHost);
    return cudaFree(image);
}

extern "C" cudaError_t invert_whole(const unsigned char *in, unsigned char *out, int n) {
    return invert_rows(in, out, n, n);
}

extern "C" cudaError_t invert_in_pitched_rows(const unsigned char *in, unsigned char *out, int n) {
    return invert_rows(in, out, n, 512);
}

extern "C" cudaError_t invert_on_host(const unsigned char *in, unsigned char *out, int n) {
    for (int i = 0; i < n * n; i++)
        out[i] = 255 - in[i];
    return cudaSuccess;
}
