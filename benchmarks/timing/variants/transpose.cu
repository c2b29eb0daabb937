// Blocks of TILE x HIGH threads, each for a square of side TILE. Its rows in shared memory have PAD
// spare words, or are shuffled if SWIZZLE. DIRECT has no tile: 1 scatters the stores, 2 the loads.
// ROLLED starts each loop at threadIdx.y, so that the compiler does not know its length.
#define EACH_ROW(y)                                                                                \
    for (int band = 0, y = threadIdx.y; (ROLLED ? y : band) < TILE; band += HIGH, y += HIGH)

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[TILE][TILE + PAD];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE, x = threadIdx.x;
    if (DIRECT) {
        EACH_ROW(y) {
            int row = top + (DIRECT == 1 ? y : x), column = left + (DIRECT == 1 ? x : y);
            if (row < rows && column < columns)
                out[(size_t)column * rows + row] = in[(size_t)row * columns + column];
        }
        return;
    }
    EACH_ROW(y) {
        if (top + y < rows && left + x < columns)
            tile[y][SWIZZLE ? x ^ y : x] = in[(size_t)(top + y) * columns + left + x];
    }
    __syncthreads();
    EACH_ROW(y) {
        if (left + y < columns && top + x < rows)
            out[(size_t)(left + y) * rows + top + x] = tile[x][SWIZZLE ? x ^ y : y];
    }
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
    if (rows > 0 && columns > 0)
        transpose_kernel<<<grid, dim3(TILE, HIGH)>>>(in, out, rows, columns);
    return cudaGetLastError();
}
