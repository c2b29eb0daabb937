/* Lab 11, tuned: `matmul`. An SM can start a multiply-add in every slot in which it starts any
 * instruction, so each step here removes instructions that are something else, or hides a wait.
 *
 * 1. A thread keeps 16 x 8 outputs in registers. For each k it loads 16 values of `a` and 8 of `b`,
 *    and multiplies each of the one with each of the other.
 * 2. Its outputs lie in 4 x 4 patches, and the tile of `a` is stored transposed, so that all those
 *    loads are float4s. A warp's patches are side by side, so the loads have no bank conflicts.
 * 3. There are two of each tile. The next slice is on its way from global memory while this one is
 *    multiplied, and one barrier for each slice is enough.
 * 4. When the tiles fit the matrices exactly, a version of the kernel with no guards runs. */
#include <cuda_runtime.h>
#include <stdint.h>

enum {
    TILE_ROWS = 128,
    TILE_COLUMNS = 128,
    DEPTH = 8, /* of a slice along k */
    OWN_ROWS = 16,
    OWN_COLUMNS = 8,
    BLOCKS_PER_SM = 2,

    THREADS = TILE_ROWS * TILE_COLUMNS / (OWN_ROWS * OWN_COLUMNS),
    LANES_DOWN = 4,
    LANES_ACROSS = 32 / LANES_DOWN,
    WARPS_ACROSS = TILE_COLUMNS / (LANES_ACROSS * OWN_COLUMNS),
    A_VECTORS = TILE_ROWS * DEPTH / 4 / THREADS, /* float4s that a thread fetches for a slice */
    B_VECTORS = TILE_COLUMNS * DEPTH / 4 / THREADS
};

struct Matrix {
    const float *values;
    int rows, columns;
};

struct __align__(16) Tiles {
    float a[DEPTH][TILE_ROWS + 4]; /* padded, to spread the transposing stores over the banks */
    float b[DEPTH][TILE_COLUMNS];
};

/* A thread's share of a slice, on its way to the tiles. */
struct Fetched {
    float4 a[A_VECTORS], b[B_VECTORS];
};

/* Four neighbours in a row, with 0 outside the matrix. */
template <bool FITS> __device__ float4 load_four(Matrix from, int row, int column) {
    const float *at = from.values + (size_t)row * from.columns + column;
    if (FITS)
        return __ldg((const float4 *)at);
    int left = row < from.rows ? from.columns - column : 0;
    return {left > 0 ? at[0] : 0, left > 1 ? at[1] : 0, left > 2 ? at[2] : 0, left > 3 ? at[3] : 0};
}

template <bool FITS> __device__ Fetched fetch(Matrix a, Matrix b, int top, int left, int start) {
    Fetched own;
#pragma unroll
    for (int v = 0; v < A_VECTORS; v++) {
        unsigned at = 4 * (threadIdx.x + v * THREADS);
        own.a[v] = load_four<FITS>(a, top + at / DEPTH, start + at % DEPTH);
    }
#pragma unroll
    for (int v = 0; v < B_VECTORS; v++) {
        unsigned at = 4 * (threadIdx.x + v * THREADS);
        own.b[v] = load_four<FITS>(b, start + at / TILE_COLUMNS, left + at % TILE_COLUMNS);
    }
    return own;
}

__device__ void fill(Tiles &tiles, const Fetched &own) {
#pragma unroll
    for (int v = 0; v < A_VECTORS; v++) {
        unsigned at = 4 * (threadIdx.x + v * THREADS), row = at / DEPTH, k = at % DEPTH;
        tiles.a[k][row] = own.a[v].x;
        tiles.a[k + 1][row] = own.a[v].y;
        tiles.a[k + 2][row] = own.a[v].z;
        tiles.a[k + 3][row] = own.a[v].w;
    }
#pragma unroll
    for (int v = 0; v < B_VECTORS; v++)
        ((float4 *)tiles.b)[threadIdx.x + v * THREADS] = own.b[v];
}

/* Where a thread's i-th row or column lies, from its first: four together, then past the others'.
 */
__device__ int spread(int i, int lanes) {
    return i / 4 * 4 * lanes + i % 4;
}

template <int COUNT> __device__ void read_own(float (&own)[COUNT], const float *first, int lanes) {
#pragma unroll
    for (int i = 0; i < COUNT; i += 4) {
        float4 four = *(const float4 *)(first + spread(i, lanes));
        own[i] = four.x, own[i + 1] = four.y, own[i + 2] = four.z, own[i + 3] = four.w;
    }
}

typedef float Sums[OWN_ROWS][OWN_COLUMNS];

__device__ void multiply(Sums &sums, const Tiles &tiles, int row, int column) {
#pragma unroll
    for (int k = 0; k < DEPTH; k++) {
        float a[OWN_ROWS], b[OWN_COLUMNS];
        read_own(a, &tiles.a[k][row], LANES_DOWN);
        read_own(b, &tiles.b[k][column], LANES_ACROSS);
#pragma unroll
        for (int i = 0; i < OWN_ROWS; i++)
#pragma unroll
            for (int j = 0; j < OWN_COLUMNS; j++)
                sums[i][j] += a[i] * b[j];
    }
}

template <bool FITS>
__device__ void store(const Sums &sums, float *c, int m, int n, int top, int left) {
#pragma unroll
    for (int i = 0; i < OWN_ROWS; i++) {
#pragma unroll
        for (int j = 0; j < OWN_COLUMNS; j++) {
            int row = top + spread(i, LANES_DOWN), column = left + spread(j, LANES_ACROSS);
            float *at = c + (size_t)row * n + column;
            if (FITS && j % 4 == 0)
                *(float4 *)at = {sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]};
            else if (!FITS && row < m && column < n)
                *at = sums[i][j];
        }
    }
}

template <bool FITS>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    matmul_kernel(Matrix a, Matrix b, float *c, unsigned tiles_across) {
    __shared__ Tiles tiles[2];
    int top = blockIdx.x / tiles_across * TILE_ROWS,
        left = blockIdx.x % tiles_across * TILE_COLUMNS;
    unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int row = warp / WARPS_ACROSS * LANES_DOWN * OWN_ROWS + lane / LANES_ACROSS * 4;
    int column = warp % WARPS_ACROSS * LANES_ACROSS * OWN_COLUMNS + lane % LANES_ACROSS * 4;

    Sums sums = {};
    int now = 0;
    fill(tiles[now], fetch<FITS>(a, b, top, left, 0));
    __syncthreads(); /* read after write: the first slice is whole */
    for (int next = DEPTH; next < a.columns; next += DEPTH) {
        Fetched own = fetch<FITS>(a, b, top, left, next);
        multiply(sums, tiles[now], row, column);
        now = 1 - now;
        fill(tiles[now], own);
        __syncthreads(); /* the new slice is whole, and nobody is still reading the old one */
    }
    multiply(sums, tiles[now], row, column);
    store<FITS>(sums, c, a.rows, b.columns, top + row, left + column);
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m == 0 || n == 0)
        return cudaSuccess;
    bool aligned = ((uintptr_t)a | (uintptr_t)b | (uintptr_t)c) % sizeof(float4) == 0;
    bool fits = aligned && m % TILE_ROWS == 0 && n % TILE_COLUMNS == 0 && k % DEPTH == 0 && k > 0;
    unsigned down = (m - 1) / TILE_ROWS + 1, across = (n - 1) / TILE_COLUMNS + 1;
    auto kernel = fits ? matmul_kernel<true> : matmul_kernel<false>;
    kernel<<<down * across, THREADS>>>({a, m, k}, {b, k, n}, c, across);
    return cudaGetLastError();
}
