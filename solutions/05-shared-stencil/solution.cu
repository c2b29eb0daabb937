/* Lab 05: shared memory. A block's threads work together on a tile, and barriers keep them in step.
 * Every pointer here is a device pointer, and a part may return before its kernel has finished. */
#include <cuda_runtime.h>

unsigned blocks_for(size_t count, unsigned block_size) {
    return (unsigned)((count + block_size - 1) / block_size);
}

/* ---- Part 1: build a row in shared memory. */

enum {
    ROW_WIDTH = 256
};

/* A block for each row, and a thread for each of its columns. */
__global__ void unpack_kernel(const int *columns, const float *values, float *dense, int entries,
                              float scale) {
    __shared__ float row[ROW_WIDTH];
    int t = threadIdx.x;

    row[t] = 0.0f;
    __syncthreads(); /* write after write: a late zero must not land on another thread's entry */

    if (t < entries) {
        size_t entry = (size_t)blockIdx.x * entries + t;
        row[columns[entry]] = scale * values[entry];
    }
    __syncthreads(); /* read after write: any thread may have filled this thread's column */

    dense[(size_t)blockIdx.x * ROW_WIDTH + t] = row[t];
}

/* Row r has `entries` entries, 0 to ROW_WIDTH of them, from index r * entries, in distinct columns.
 * dense[r * ROW_WIDTH + column] = scale * value for each, and 0 in the other columns. */
extern "C" cudaError_t unpack_rows(const int *columns, const float *values, float *dense, int rows,
                                   int entries, float scale) {
    if (rows == 0)
        return cudaSuccess;
    unpack_kernel<<<rows, ROW_WIDTH>>>(columns, values, dense, entries, scale);
    return cudaGetLastError();
}

/* ---- Part 2: a tile with a halo, sized at the launch. */

__global__ void stencil_kernel(const int *in, int *out, size_t n, int radius) {
    extern __shared__ int tile[]; /* tile[k] is in[block_start - radius + k] */
    size_t block_start = (size_t)blockIdx.x * blockDim.x;

    /* Threads past the end of the array help too: their neighbours need the zeros. */
    int tile_length = blockDim.x + 2 * radius;
    for (int k = threadIdx.x; k < tile_length; k += blockDim.x) {
        long long source = (long long)block_start - radius + k;
        tile[k] = source >= 0 && source < (long long)n ? in[source] : 0;
    }
    __syncthreads(); /* read after write: a window holds cells that other threads filled */

    size_t i = block_start + threadIdx.x;
    if (i >= n)
        return;
    int sum = 0;
    for (int k = 0; k <= 2 * radius; k++)
        sum += tile[threadIdx.x + k];
    out[i] = sum;
}

/* out[i] = the sum of in[i - radius .. i + radius], with 0 outside the array; radius is 0 to 64. */
extern "C" cudaError_t stencil_1d(const int *in, int *out, size_t n, int radius) {
    if (n == 0)
        return cudaSuccess;
    const unsigned threads = 256;
    size_t tile_bytes = (threads + 2 * radius) * sizeof(int);
    stencil_kernel<<<blocks_for(n, threads), threads, tile_bytes>>>(in, out, n, radius);
    return cudaGetLastError();
}

/* ---- Part 3: a tile in two dimensions. */

enum {
    BOX_RADIUS = 2,
    BLOCK_SIDE = 16,
    TILE_SIDE = BLOCK_SIDE + 2 * BOX_RADIUS
};

__global__ void box_kernel(const int *in, int *out, int width, int height) {
    __shared__ int tile[TILE_SIDE][TILE_SIDE];
    int left = blockIdx.x * BLOCK_SIDE, top = blockIdx.y * BLOCK_SIDE;

    /* Striding over the whole tile covers the edges and corners with no special case. */
    for (int row = threadIdx.y; row < TILE_SIDE; row += BLOCK_SIDE) {
        for (int column = threadIdx.x; column < TILE_SIDE; column += BLOCK_SIDE) {
            int x = left - BOX_RADIUS + column, y = top - BOX_RADIUS + row;
            bool inside = x >= 0 && x < width && y >= 0 && y < height;
            tile[row][column] = inside ? in[(size_t)y * width + x] : 0;
        }
    }
    __syncthreads(); /* read after write: a box holds cells that other threads filled */

    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int sum = 0;
    for (int row = 0; row <= 2 * BOX_RADIUS; row++)
        for (int column = 0; column <= 2 * BOX_RADIUS; column++)
            sum += tile[threadIdx.y + row][threadIdx.x + column];
    out[(size_t)y * width + x] = sum;
}

/* out[y * width + x] = the sum of the 5 x 5 box around that pixel, with 0 outside the image. */
extern "C" cudaError_t stencil_2d(const int *in, int *out, int width, int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    dim3 block(BLOCK_SIDE, BLOCK_SIDE);
    dim3 grid(blocks_for(width, BLOCK_SIDE), blocks_for(height, BLOCK_SIDE));
    box_kernel<<<grid, block>>>(in, out, width, height);
    return cudaGetLastError();
}

/* ---- Part 4: many steps without leaving the tile. */

/* A block for each row, and a thread for each of its elements. */
__global__ void diffuse_kernel(const float *in, float *out, int length, int steps) {
    extern __shared__ float framed[]; /* a zero, the row, and a zero */
    size_t i = (size_t)blockIdx.x * length + threadIdx.x;
    int cell = threadIdx.x + 1;

    if (threadIdx.x == 0)
        framed[0] = framed[length + 1] = 0.0f;
    float value = in[i];
    /* `steps` is the same for the whole block, so every thread meets every barrier. */
    for (int step = 0; step < steps; step++) {
        framed[cell] = value;
        __syncthreads(); /* read after write: both neighbours have published this step's values */
        value = 0.25f * (framed[cell - 1] + 2.0f * value + framed[cell + 1]);
        __syncthreads(); /* write after read: both have read this cell before it changes again */
    }
    out[i] = value;
}

/* Each row of `length` floats, 1 to 1024, takes `steps` steps of
 * v[i] = (v[i - 1] + 2 * v[i] + v[i + 1]) / 4, all i at once, with 0 outside the row. */
extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    if (rows == 0)
        return cudaSuccess;
    size_t framed_bytes = (length + 2) * sizeof(float);
    diffuse_kernel<<<rows, length, framed_bytes>>>(in, out, length, steps);
    return cudaGetLastError();
}
