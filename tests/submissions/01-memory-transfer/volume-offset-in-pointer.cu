// Moves the destination pointer in place of dstPos, and zeroes with a plain memset.
// expect: blur_volume passed full
#include <cuda_runtime.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

cudaError_t first_error(cudaError_t earlier, cudaError_t later) {
    return earlier != cudaSuccess ? earlier : later;
}

enum {
    THREADS = 256
};

unsigned blocks_for(size_t count) {
    return (unsigned)((count + THREADS - 1) / THREADS);
}

__device__ float voxel(cudaPitchedPtr volume, size_t x, size_t y, size_t z) {
    const char *row = (const char *)volume.ptr + (z * volume.ysize + y) * volume.pitch;
    return ((const float *)row)[x];
}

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

cudaExtent framed_extent(int width, int height, int depth) {
    return make_cudaExtent((width + 2) * sizeof(float), height + 2, depth + 2);
}

cudaError_t blur_volume_on_device(const float *in_h, float *out_h, cudaPitchedPtr framed_d,
                                  float *out_d, int width, int height, int depth) {
    size_t row_bytes = width * sizeof(float), voxels = (size_t)width * height * depth;
    CHECK(cudaMemset(framed_d.ptr, 0, framed_d.pitch * (height + 2) * (depth + 2)));

    cudaMemcpy3DParms upload = {};
    upload.srcPtr = make_cudaPitchedPtr((void *)in_h, row_bytes, row_bytes, height);
    upload.dstPtr = framed_d;
    upload.dstPtr.ptr = (char *)framed_d.ptr + (height + 3) * framed_d.pitch + sizeof(float);
    upload.extent = make_cudaExtent(row_bytes, height, depth);
    upload.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&upload));

    blur_volume_kernel<<<blocks_for(voxels), THREADS>>>(framed_d, out_d, width, height, depth);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out_h, out_d, voxels * sizeof(float), cudaMemcpyDeviceToHost));
    return cudaSuccess;
}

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
