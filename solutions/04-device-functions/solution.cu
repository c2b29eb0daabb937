/* Lab 04: functions and variables on the device. Where does this code run, and where does that
 * value live? Built with --expt-relaxed-constexpr. */
#include <cuda_runtime.h>
#include <math.h>

/* Makes a CUDA call and, if it fails, returns its error from the enclosing function. */
#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

/* ---- Part 1: a helper that returns a value. */

/* Not marked __device__: a kernel may call it only because it is constexpr, and the flag is on. */
constexpr float clamp_to_unit(float value) {
    return value < 0.0f ? 0.0f : value > 1.0f ? 1.0f : value;
}

__device__ float smoothstep(float low, float high, float x) {
    float t = clamp_to_unit((x - low) / (high - low));
    return t * t * (3.0f - 2.0f * t);
}

__global__ void fade_kernel(const float *in, float *out, size_t n, float low, float high) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = smoothstep(low, high, in[i]);
}

/* Device pointers: out[i] = smoothstep(low, high, in[i]); low is less than high. */
extern "C" cudaError_t fade(const float *in, float *out, size_t n, float low, float high) {
    if (n == 0)
        return cudaSuccess;
    fade_kernel<<<blocks_for(n), THREADS>>>(in, out, n, low, high);
    return cudaGetLastError();
}

/* ---- Part 2: one function for both sides, in double. */

__host__ __device__ double logit(double p) {
    return log(p / (1.0 - p));
}

__global__ void log_odds_kernel(const double *p, double *out, size_t n, double baseline_logit) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = logit(p[i]) - baseline_logit;
    }
}

/* Device pointers: out[i] = logit(p[i]) - logit(baseline). */
extern "C" cudaError_t log_odds(const double *p, double *out, size_t n, double baseline) {
    if (n == 0)
        return cudaSuccess;
    /* The same for every thread, so the host works it out once. */
    log_odds_kernel<<<blocks_for(n), THREADS>>>(p, out, n, logit(baseline));
    return cudaGetLastError();
}

/* ---- Part 3: a variable that lives on the device. */

__device__ unsigned inside_count;

__global__ void count_inside_kernel(const int *x, const int *y, size_t n, int radius) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] * x[i] + y[i] * y[i] <= radius * radius)
        atomicAdd(&inside_count, 1u); /* with ++, threads would overwrite each other's additions */
}

/* x and y are device pointers, `count` is the host's: how many points have
 * x * x + y * y <= radius * radius. Nothing here overflows an int. */
extern "C" cudaError_t count_inside(const int *x, const int *y, size_t n, int radius,
                                    unsigned *count) {
    /* The variable lasts as long as the program, so it still holds the previous call's count. */
    const unsigned zero = 0;
    CHECK(cudaMemcpyToSymbol(inside_count, &zero, sizeof zero));
    if (n > 0) {
        count_inside_kernel<<<blocks_for(n), THREADS>>>(x, y, n, radius);
        CHECK(cudaGetLastError());
    }
    return cudaMemcpyFromSymbol(count, inside_count, sizeof *count);
}

/* ---- Part 4: constant memory, and maths that stays in float. */

enum {
    MAX_STARS = 64
};

struct Star {
    float x, y, sharpness, brightness;
};

/* A warp's threads all read the same star at the same time, which is what this memory is for. */
__constant__ Star sky[MAX_STARS];

/* 0.5 in place of 0.5f would turn the product into a double, and exp into the double version. */
__device__ float glow(Star star, float x, float y) {
    float dx = x - star.x, dy = y - star.y;
    return star.brightness * expf(-0.5f * star.sharpness * (dx * dx + dy * dy));
}

__global__ void render_kernel(int star_count, float *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float light = 0.0f;
    for (int s = 0; s < star_count; s++)
        light += glow(sky[s], x, y);
    image[(size_t)y * width + x] = light;
}

/* `stars` is a host pointer to 1 to MAX_STARS stars, four floats each, laid out as Star is.
 * `image` is a device pointer: pixel (x, y) is at y * width + x. */
extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    CHECK(cudaMemcpyToSymbol(sky, stars, star_count * sizeof(Star)));
    dim3 block(32, 8);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    render_kernel<<<grid, block>>>(star_count, image, width, height);
    return cudaGetLastError();
}
