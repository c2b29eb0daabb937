/* Lab 01: memory transfer. The kernels are given; the work is getting data to them and back.
 * A name that ends in _h points to host memory, and one that ends in _d to device memory. */
#include <cuda_runtime.h>

/* Makes a CUDA call and, if it fails, returns its error from the enclosing function. */
#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

/* For clean-up, which must go on after a failure: keeps the earlier error. */
cudaError_t first_error(cudaError_t earlier, cudaError_t later) {
    return earlier != cudaSuccess ? earlier : later;
}

/* Launch every kernel here as kernel<<<blocks_for(count), THREADS>>>(...), where count is the
 * number of values it computes and is not 0. Lab 02 explains why. */
enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

/* ---- Part 1: there and back. */

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

/* The caller owns the buffers, so CHECK can return early from here without leaking them. */
cudaError_t add_on_device(const float *a_h, const float *b_h, float *c_h, float *a_d, float *b_d,
                          float *c_d, size_t n) {
    size_t bytes = n * sizeof(float);
    CHECK(cudaMemcpy(a_d, a_h, bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(b_d, b_h, bytes, cudaMemcpyHostToDevice));
    add_kernel<<<blocks_for(n), THREADS>>>(a_d, b_d, c_d, n);
    CHECK(cudaGetLastError());
    /* This copy waits for the kernel, and returns once c_h is complete. */
    CHECK(cudaMemcpy(c_h, c_d, bytes, cudaMemcpyDeviceToHost));
    return cudaSuccess;
}

/* Host pointers: c[i] = a[i] + b[i]. */
extern "C" cudaError_t vec_add(const float *a, const float *b, float *c, size_t n) {
    if (n == 0)
        return cudaSuccess; /* a launch of no blocks is an error */

    size_t bytes = n * sizeof(float);
    float *a_d = NULL, *b_d = NULL, *c_d = NULL;
    cudaError_t status = cudaMalloc(&a_d, bytes);
    if (status == cudaSuccess)
        status = cudaMalloc(&b_d, bytes);
    if (status == cudaSuccess)
        status = cudaMalloc(&c_d, bytes);
    if (status == cudaSuccess)
        status = add_on_device(a, b, c, a_d, b_d, c_d, n);

    /* Freeing a null pointer does nothing, so this is right however far we got. */
    status = first_error(status, cudaFree(a_d));
    status = first_error(status, cudaFree(b_d));
    return first_error(status, cudaFree(c_d));
}

/* ---- Part 2: stay on the device. */

/* One step. `framed` holds n + 2 floats: a zero, the n values, and a zero. */
__global__ void diffuse_kernel(const float *framed, float *next, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        next[i] = 0.25f * (framed[i] + 2.0f * framed[i + 1] + framed[i + 2]);
}

cudaError_t diffuse_on_device(const float *in_h, float *out_h, float *framed_d, float *next_d,
                              size_t n, int steps) {
    size_t bytes = n * sizeof(float);
    float *values_d =
        framed_d + 1; /* the host may compute with a device address, but not read it */
    CHECK(cudaMemset(framed_d, 0, (n + 2) * sizeof(float)));
    CHECK(cudaMemcpy(values_d, in_h, bytes, cudaMemcpyHostToDevice));
    for (int step = 0; step < steps; step++) {
        diffuse_kernel<<<blocks_for(n), THREADS>>>(framed_d, next_d, n);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(values_d, next_d, bytes, cudaMemcpyDeviceToDevice));
    }
    /* The runtime can tell the direction from the two addresses. */
    CHECK(cudaMemcpy(out_h, values_d, bytes, cudaMemcpyDefault));
    return cudaSuccess;
}

/* Host pointers: out is in after `steps` steps of diffuse_kernel. */
extern "C" cudaError_t diffuse(const float *in, float *out, size_t n, int steps) {
    if (n == 0)
        return cudaSuccess;

    float *framed_d = NULL, *next_d = NULL;
    cudaError_t status = cudaMalloc(&framed_d, (n + 2) * sizeof(float));
    if (status == cudaSuccess)
        status = cudaMalloc(&next_d, n * sizeof(float));
    if (status == cudaSuccess)
        status = diffuse_on_device(in, out, framed_d, next_d, n, steps);

    status = first_error(status, cudaFree(framed_d));
    return first_error(status, cudaFree(next_d));
}

/* ---- Part 3: pitched rows. */

/* The mean of each pixel and its four neighbours. `framed` is the image inside a frame of zeros,
 * so it has height + 2 rows of width + 2 floats, `pitch` bytes apart. `out` is packed. */
__global__ void blur_image_kernel(const float *framed, size_t pitch, float *out, int width,
                                  int height) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= (size_t)width * height)
        return;
    size_t x = i % width + 1, y = i / width + 1;
    const char *row = (const char *)framed + y * pitch;
    const float *here = (const float *)row;
    const float *above = (const float *)(row - pitch), *below = (const float *)(row + pitch);
    out[i] = (here[x - 1] + here[x] + here[x + 1] + above[x] + below[x]) / 5.0f;
}

cudaError_t blur_image_on_device(const float *in_h, float *out_h, float *framed_d, size_t pitch,
                                 float *out_d, int width, int height) {
    size_t row_bytes = width * sizeof(float), pixels = (size_t)width * height;
    CHECK(cudaMemset2D(framed_d, pitch, 0, (width + 2) * sizeof(float), height + 2));
    /* One row down, counted in bytes, and then one float along. */
    float *inside_d = (float *)((char *)framed_d + pitch) + 1;
    CHECK(
        cudaMemcpy2D(inside_d, pitch, in_h, row_bytes, row_bytes, height, cudaMemcpyHostToDevice));
    blur_image_kernel<<<blocks_for(pixels), THREADS>>>(framed_d, pitch, out_d, width, height);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out_h, out_d, pixels * sizeof(float), cudaMemcpyDeviceToHost));
    return cudaSuccess;
}

/* Host pointers to packed images: pixel (x, y) is at y * width + x. */
extern "C" cudaError_t blur_image(const float *in, float *out, int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;

    float *framed_d = NULL, *out_d = NULL;
    size_t pitch = 0;
    cudaError_t status =
        cudaMallocPitch(&framed_d, &pitch, (width + 2) * sizeof(float), height + 2);
    if (status == cudaSuccess)
        status = cudaMalloc(&out_d, (size_t)width * height * sizeof(float));
    if (status == cudaSuccess)
        status = blur_image_on_device(in, out, framed_d, pitch, out_d, width, height);

    status = first_error(status, cudaFree(framed_d));
    return first_error(status, cudaFree(out_d));
}

/* ---- Part 4: pitched slices. */

__device__ float voxel(cudaPitchedPtr volume, size_t x, size_t y, size_t z) {
    const char *row = (const char *)volume.ptr + (z * volume.ysize + y) * volume.pitch;
    return ((const float *)row)[x];
}

/* The mean of each voxel and its six neighbours. `framed` is the volume inside a frame of zeros,
 * one voxel thick on every side. `out` is packed. */
__global__ void blur_volume_kernel(cudaPitchedPtr framed, float *out, int width, int height,
                                   int depth) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= (size_t)width * height * depth)
        return;
    size_t x = i % width + 1, y = i / width % height + 1, z = i / width / height + 1;
    float sum = voxel(framed, x, y, z);
    sum += voxel(framed, x - 1, y, z) + voxel(framed, x + 1, y, z);
    sum += voxel(framed, x, y - 1, z) + voxel(framed, x, y + 1, z);
    sum += voxel(framed, x, y, z - 1) + voxel(framed, x, y, z + 1);
    out[i] = sum / 7.0f;
}

/* An extent's width is in bytes; its height and depth count rows and slices. */
cudaExtent framed_extent(int width, int height, int depth) {
    return make_cudaExtent((width + 2) * sizeof(float), height + 2, depth + 2);
}

cudaError_t blur_volume_on_device(const float *in_h, float *out_h, cudaPitchedPtr framed_d,
                                  float *out_d, int width, int height, int depth) {
    size_t row_bytes = width * sizeof(float), voxels = (size_t)width * height * depth;
    CHECK(cudaMemset3D(framed_d, 0, framed_extent(width, height, depth)));

    cudaMemcpy3DParms upload = {}; /* the fields that we do not use must be zero */
    upload.srcPtr = make_cudaPitchedPtr((void *)in_h, row_bytes, row_bytes, height);
    upload.dstPtr = framed_d;
    upload.dstPos = make_cudaPos(sizeof(float), 1, 1); /* x is in bytes here too */
    upload.extent = make_cudaExtent(row_bytes, height, depth);
    upload.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&upload));

    blur_volume_kernel<<<blocks_for(voxels), THREADS>>>(framed_d, out_d, width, height, depth);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out_h, out_d, voxels * sizeof(float), cudaMemcpyDeviceToHost));
    return cudaSuccess;
}

/* Host pointers to packed volumes: voxel (x, y, z) is at (z * height + y) * width + x. */
extern "C" cudaError_t blur_volume(const float *in, float *out, int width, int height, int depth) {
    size_t voxels = (size_t)width * height * depth;
    if (voxels == 0)
        return cudaSuccess;

    cudaPitchedPtr framed_d = {};
    float *out_d = NULL;
    cudaError_t status = cudaMalloc3D(&framed_d, framed_extent(width, height, depth));
    if (status == cudaSuccess)
        status = cudaMalloc(&out_d, voxels * sizeof(float));
    if (status == cudaSuccess)
        status = blur_volume_on_device(in, out, framed_d, out_d, width, height, depth);

    status = first_error(status, cudaFree(framed_d.ptr));
    return first_error(status, cudaFree(out_d));
}
