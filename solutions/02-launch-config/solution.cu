/* Lab 02: launch configuration. How many threads, in what shape, and which element is whose.
 * Every pointer here is a device pointer, and a part may return before its kernel has finished. */
#include <cuda_runtime.h>

/* Makes a CUDA call and, if it fails, returns its error from the enclosing function. */
#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t check_status = (call);                                                         \
        if (check_status != cudaSuccess)                                                           \
            return check_status;                                                                   \
    } while (0)

/* How many blocks of `block_size` it takes to cover `count` elements. */
unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

/* ---- Part 1: a thread for each element. */

__global__ void saxpy_kernel(float a, const float *x, float *y, size_t n) {
    /* Widen before multiplying: the product of two unsigned values wraps at 2^32. */
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

/* y[i] = a * x[i] + y[i] */
extern "C" cudaError_t saxpy(float a, const float *x, float *y, size_t n) {
    if (n == 0)
        return cudaSuccess; /* a launch of no blocks is an error */
    const unsigned threads = 256;
    saxpy_kernel<<<blocks_for(n, threads), threads>>>(a, x, y, n);
    return cudaGetLastError();
}

/* ---- Part 2: two dimensions. */

__global__ void shade_image_kernel(float *image, const float *x_gain, const float *y_gain,
                                   int width, int height) {
    /* threadIdx.x runs along a row, so that a warp touches neighbouring addresses. */
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        image[(size_t)y * width + x] *= x_gain[x] * y_gain[y];
}

/* image[y * width + x] *= x_gain[x] * y_gain[y] */
extern "C" cudaError_t shade_image(float *image, const float *x_gain, const float *y_gain,
                                   int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    dim3 block(32, 8);
    dim3 grid(blocks_for(width, block.x), blocks_for(height, block.y));
    shade_image_kernel<<<grid, block>>>(image, x_gain, y_gain, width, height);
    return cudaGetLastError();
}

/* ---- Part 3: three dimensions, and a grid that may be too small. */

__global__ void shade_volume_kernel(float *volume, const float *x_gain, const float *y_gain,
                                    const float *z_gain, int width, int height, int depth) {
    int first_x = blockIdx.x * blockDim.x + threadIdx.x, stride_x = gridDim.x * blockDim.x;
    int first_y = blockIdx.y * blockDim.y + threadIdx.y, stride_y = gridDim.y * blockDim.y;
    int first_z = blockIdx.z * blockDim.z + threadIdx.z, stride_z = gridDim.z * blockDim.z;
    for (int z = first_z; z < depth; z += stride_z)
        for (int y = first_y; y < height; y += stride_y)
            for (int x = first_x; x < width; x += stride_x)
                volume[((size_t)z * height + y) * width + x] *= x_gain[x] * y_gain[y] * z_gain[z];
}

/* volume[(z * height + y) * width + x] *= x_gain[x] * y_gain[y] * z_gain[z], in one launch of at
 * most `grid_limit` blocks along each axis. */
extern "C" cudaError_t shade_volume(float *volume, const float *x_gain, const float *y_gain,
                                    const float *z_gain, int width, int height, int depth,
                                    unsigned grid_limit) {
    if (width == 0 || height == 0 || depth == 0)
        return cudaSuccess;
    dim3 block(32, 4, 2);
    dim3 grid;
    grid.x = min(blocks_for(width, block.x), grid_limit);
    grid.y = min(blocks_for(height, block.y), grid_limit);
    grid.z = min(blocks_for(depth, block.z), grid_limit);
    shade_volume_kernel<<<grid, block>>>(volume, x_gain, y_gain, z_gain, width, height, depth);
    return cudaGetLastError();
}

/* ---- Part 4: a kernel that limits its own block. */

/* Each thread sorts one sensor's readings, and averages those left when the lowest and highest
 * quarters are dropped. Any 1D grid works, but the launch must give each block
 * blockDim.x * count floats of shared memory to sort in. */
__global__ void trimmed_mean_kernel(const float *readings, float *means, int sensors, int count) {
    extern __shared__ float workspace[];
    /* Threads' lists are interleaved: entry k of this thread's is at sorted[k * gap]. */
    float *sorted = workspace + threadIdx.x;
    int gap = blockDim.x;

    int stride = gridDim.x * blockDim.x;
    for (int sensor = blockIdx.x * blockDim.x + threadIdx.x; sensor < sensors; sensor += stride) {
        for (int k = 0; k < count; k++) {
            float reading = readings[(size_t)k * sensors + sensor];
            int slot = k;
            for (; slot > 0 && sorted[(slot - 1) * gap] > reading; slot--)
                sorted[slot * gap] = sorted[(slot - 1) * gap];
            sorted[slot * gap] = reading;
        }
        int dropped = count / 4;
        float sum = 0.0f;
        for (int k = dropped; k < count - dropped; k++)
            sum += sorted[k * gap];
        means[sensor] = sum / (count - 2 * dropped);
    }
}

/* Finds the block size that keeps the most threads of trimmed_mean_kernel on an SM at once. */
cudaError_t choose_block_size(size_t bytes_per_thread, int *best_size) {
    int device;
    cudaDeviceProp limits;
    CHECK(cudaGetDevice(&device));
    CHECK(cudaGetDeviceProperties(&limits, device));

    int most_resident = 0;
    *best_size = limits.warpSize;
    for (int size = limits.warpSize; size <= limits.maxThreadsPerBlock; size += limits.warpSize) {
        size_t shared_bytes = size * bytes_per_thread;
        if (shared_bytes > limits.sharedMemPerBlock)
            break;
        int blocks;
        CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, trimmed_mean_kernel, size,
                                                            shared_bytes));
        if (blocks * size > most_resident) {
            most_resident = blocks * size;
            *best_size = size;
        }
    }
    return cudaSuccess;
}

/* means[s] is the trimmed mean of readings[k * sensors + s] over k < count; count is 1 to 255. */
extern "C" cudaError_t trimmed_means(const float *readings, float *means, int sensors, int count) {
    if (sensors == 0)
        return cudaSuccess;
    size_t bytes_per_thread = count * sizeof(float);
    int threads;
    CHECK(choose_block_size(bytes_per_thread, &threads));

    size_t shared_bytes = threads * bytes_per_thread;
    cudaStream_t stream = 0; /* the default stream; lab 03 makes others */
    trimmed_mean_kernel<<<blocks_for(sensors, threads), threads, shared_bytes, stream>>>(
        readings, means, sensors, count);
    return cudaGetLastError();
}
