/* Lab 10: coalescing and bank conflicts. What an access costs depends on what the rest of its warp
 * asks for at the same time. Matrices are row-major, every pointer is a device pointer, and a part
 * may return before its kernel has finished. */
#include <cuda_runtime.h>

unsigned blocks_for(int count, int block_size) {
    return (count + block_size - 1) / block_size;
}

/* ---- Part 1: let a warp walk along a row. */

__global__ void scale_kernel(const float *in, const float *factors, float *out, int rows,
                             int columns) {
    /* A warp's threads differ in threadIdx.x, so that must be the index that moves along a row. */
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) {
        size_t i = (size_t)row * columns + column;
        out[i] = in[i] * factors[column];
    }
}

/* out[row][column] = in[row][column] * factors[column] */
extern "C" cudaError_t scale_columns(const float *in, const float *factors, float *out, int rows,
                                     int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    dim3 block(32, 8);
    dim3 grid(blocks_for(columns, block.x), blocks_for(rows, block.y));
    scale_kernel<<<grid, block>>>(in, factors, out, rows, columns);
    return cudaGetLastError();
}

/* ---- Part 2: copy in one order, and work in another. */

enum {
    ROW_LENGTH = 32,
    ROWS_PER_BLOCK = 128
};

/* A thread for each row. */
__global__ void totals_kernel(const int *in, int *out, int rows) {
    /* The spare column starts each row one bank further on than the row above. */
    __shared__ int tile[ROWS_PER_BLOCK][ROW_LENGTH + 1];
    int first_row = blockIdx.x * ROWS_PER_BLOCK;
    int own_rows = min(ROWS_PER_BLOCK, rows - first_row);
    size_t start = (size_t)first_row * ROW_LENGTH;

    for (int i = threadIdx.x; i < own_rows * ROW_LENGTH; i += ROWS_PER_BLOCK)
        tile[i / ROW_LENGTH][i % ROW_LENGTH] = in[start + i];
    __syncthreads(); /* read after write: 32 different threads filled this thread's row */

    if (threadIdx.x < own_rows) {
        int total = 0;
        for (int column = 0; column < ROW_LENGTH; column++) {
            total += tile[threadIdx.x][column];
            tile[threadIdx.x][column] = total;
        }
    }
    __syncthreads(); /* read after write: each thread copies out other threads' totals */

    for (int i = threadIdx.x; i < own_rows * ROW_LENGTH; i += ROWS_PER_BLOCK)
        out[start + i] = tile[i / ROW_LENGTH][i % ROW_LENGTH];
}

/* Each row has ROW_LENGTH ints. out[row][column] = the sum of in[row][0 .. column]. */
extern "C" cudaError_t running_totals(const int *in, int *out, int rows) {
    if (rows == 0)
        return cudaSuccess;
    totals_kernel<<<blocks_for(rows, ROWS_PER_BLOCK), ROWS_PER_BLOCK>>>(in, out, rows);
    return cudaGetLastError();
}

/* ---- Part 3: turn a tile in shared memory. */

/* A block has TILE x BLOCK_ROWS threads, so each moves TILE / BLOCK_ROWS elements. */
enum {
    TILE = 32,
    BLOCK_ROWS = 8
};

/* The spare column spreads each of the tile's columns over all 32 banks. */
typedef float Tile[TILE][TILE + 1];

/* tile[y][x] = matrix[top + y][left + x], wherever that is inside the rows x columns matrix. */
__device__ void load_tile(Tile tile, const float *matrix, int rows, int columns, int top,
                          int left) {
    for (int band = 0; band < TILE; band += BLOCK_ROWS) {
        int x = threadIdx.x, y = band + threadIdx.y;
        if (top + y < rows && left + x < columns)
            tile[y][x] = matrix[(size_t)(top + y) * columns + left + x];
    }
}

/* matrix[top + y][left + x] = tile[x][y], wherever that is inside the rows x columns matrix. */
__device__ void store_turned(const Tile tile, float *matrix, int rows, int columns, int top,
                             int left) {
    for (int band = 0; band < TILE; band += BLOCK_ROWS) {
        int x = threadIdx.x, y = band + threadIdx.y;
        if (top + y < rows && left + x < columns)
            matrix[(size_t)(top + y) * columns + left + x] = tile[x][y];
    }
}

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    __shared__ Tile tile;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;

    load_tile(tile, in, rows, columns, top, left);
    __syncthreads(); /* read after write: a warp reads a column, which every warp helped to fill */
    store_turned(tile, out, columns, rows, left, top);
}

/* out[column][row] = in[row][column]. `in` is rows x columns, and `out` is columns x rows. */
extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return cudaSuccess;
    dim3 block(TILE, BLOCK_ROWS);
    dim3 grid(blocks_for(columns, TILE), blocks_for(rows, TILE));
    transpose_kernel<<<grid, block>>>(in, out, rows, columns);
    return cudaGetLastError();
}

/* ---- Part 4: swap two tiles. */

__global__ void swap_kernel(float *matrix, int n) {
    __shared__ Tile upper, lower;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    /* No barrier holds two blocks, so one block owns both tiles of a pair. On the diagonal they are
     * the same tile, which is stored twice with the same values. */
    if (left < top)
        return;

    load_tile(upper, matrix, n, n, top, left);
    load_tile(lower, matrix, n, n, left, top);
    __syncthreads(); /* read after write: a warp reads columns, which every warp helped to fill */
    store_turned(upper, matrix, n, n, left, top);
    store_turned(lower, matrix, n, n, top, left);
}

/* Transposes an n x n matrix where it lies, with no second array. */
extern "C" cudaError_t transpose_in_place(float *matrix, int n) {
    if (n == 0)
        return cudaSuccess;
    dim3 block(TILE, BLOCK_ROWS);
    dim3 grid(blocks_for(n, TILE), blocks_for(n, TILE));
    swap_kernel<<<grid, block>>>(matrix, n);
    return cudaGetLastError();
}
