// Indices, shapes and limits. A fault spoils the context, so each scenario ends with a reset.
// status: 1
#include <cstdio>

__global__ void plus_for_times(int *out) {
    // expect global-race: is written twice by different blocks
    out[blockIdx.x + blockDim.x + threadIdx.x] = threadIdx.x;
}

__global__ void serial_loop_kept(int *values, int n) {
#pragma unroll 1
    for (int i = 0; i < n; i++)
        // expect global-race: leave that to one thread
        values[i] += 1;
}

__global__ void grid_from_bytes(int *out) {
    // expect out-of-bounds: there are only 256 elements
    out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void index_overflows(char *image, int width) {
    // expect out-of-bounds: an `int` above 2^31
    image[(int)blockIdx.x * width] = 1;
}

__global__ void pitch_in_elements(float *image, size_t pitch) {
    // expect out-of-bounds: a pitch is in bytes
    image[threadIdx.y * pitch + threadIdx.x] = 1;
}

__global__ void width_for_pitch(const float *image, float *out, int width) {
    // expect uninitialized-read: rows are padded
    out[threadIdx.x] = image[width + threadIdx.x];
}

__global__ void wrong_row_length(const int *a, int *out, int rows) {
    // expect out-of-bounds: there are only 32 elements
    out[threadIdx.x] = a[threadIdx.x * rows];
}

__global__ void halo_of_full_block(int *out, int n) {
    __shared__ int tile[33];
    if (threadIdx.x < n)
        tile[threadIdx.x] = threadIdx.x;
    if (threadIdx.x == 0)
        tile[blockDim.x] = 0;
    __syncthreads();
    if (threadIdx.x < n)
        // expect uninitialized-read: `tile[20]` is read before
        out[threadIdx.x] = tile[threadIdx.x + 1];
}

__global__ void tree_of_odd_block(int *out) {
    __shared__ int cells[128];
    cells[threadIdx.x] = 1;
    for (int step = 64; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step)
            // expect uninitialized-read: `cells[100]` is read before
            cells[threadIdx.x] += cells[threadIdx.x + step];
    }
    if (threadIdx.x == 0)
        *out = cells[0];
}

__global__ void partials_overwrite(int *total) {
    if (threadIdx.x == 0)
        // expect global-race: use an atomic
        *total = blockIdx.x + 1;
}

__global__ void lockstep_in_global(volatile int *cells) {
    // expect global-race: even in one warp
    cells[threadIdx.x] += cells[threadIdx.x + 16], cells[threadIdx.x] += cells[threadIdx.x + 8];
    cells[threadIdx.x] += cells[threadIdx.x + 4];
}

__global__ void lock_without_fence(int *lock, int *count) {
    while (atomicCAS(lock, 0, 1))
        continue;
    // expect global-race: `__threadfence()`
    *count += 1;
    atomicExch(lock, 0);
}

__global__ void into_next_local(int *values) {
    int first[4], second[4];
    for (int i = 0; i < 4; i++)
        first[values[i] + i] = second[values[i] + i] = i;
    // expect out-of-bounds: element 4 of a local array is read
    values[0] = first[values[1] + 4] + second[values[2] + 4];
}

__device__ __noinline__ int descend(int depth) {
    // expect crash: outgrew the thread's stack
    return depth ? (3 * descend(depth - 1)) ^ 7 : 1;
}

__global__ void recurses(int *out, int depth) {
    *out = descend(depth);
}

__global__ void exhausts_heap(int **kept) {
    // other side
    int *mine = (int *)malloc(1 << 20);
    // expect out-of-bounds: `cudaLimitMallocHeapSize`
    *mine = 1;
    kept[threadIdx.x] = mine;
}

__global__ void hungry(float *values, int rounds) {
    float kept[100];
#pragma unroll
    for (int i = 0; i < 100; i++)
        kept[i] = values[i];
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int i = 0; i < 100; i++)
            kept[i] = kept[i] * kept[(i + 1) % 100] + 1;
    values[threadIdx.x] = kept[0];
}

__global__ void chatty() {
    // expect lost-output: `cudaLimitPrintfFifoSize`
    printf("%900d\n", threadIdx.x);
}

static int *fresh(size_t count) {
    int *values;
    cudaMalloc(&values, count * sizeof(int));
    cudaMemset(values, 0, count * sizeof(int));
    return values;
}

static float *image(size_t *pitch) {
    float *rows;
    cudaMallocPitch(&rows, pitch, 10 * sizeof(float), 4);
    cudaMemset2D(rows, *pitch, 0, 10 * sizeof(float), 4);
    return rows;
}

#define ALONE(...) (__VA_ARGS__, cudaDeviceReset())

int main() {
    ALONE(plus_for_times<<<4, 32>>>(fresh(128)));
    ALONE(serial_loop_kept<<<1, 32>>>(fresh(32), 32));
    ALONE(grid_from_bytes<<<256 * sizeof(int) / 64, 64>>>(fresh(256)));
    ALONE(index_overflows<<<2, 1>>>((char *)fresh(1), 1 << 31));
    size_t pitch;
    float *rows = image(&pitch);
    ALONE(pitch_in_elements<<<1, dim3(10, 4)>>>(rows, pitch));
    ALONE(width_for_pitch<<<1, 10>>>(image(&pitch), (float *)fresh(10), 10));
    ALONE(wrong_row_length<<<1, 8>>>(fresh(8 * 4), fresh(8), 8));
    ALONE(halo_of_full_block<<<1, 32>>>(fresh(20), 20));
    ALONE(tree_of_odd_block<<<1, 100>>>(fresh(1)));
    ALONE(partials_overwrite<<<4, 32>>>(fresh(1)));
    int *cells = fresh(64);
    cudaMemset(cells, 0x11, 64 * sizeof(int));
    ALONE(lockstep_in_global<<<1, 16>>>(cells));
    ALONE(lock_without_fence<<<4, 1>>>(fresh(1), fresh(1)));
    ALONE(into_next_local<<<1, 1>>>(fresh(4)));
    ALONE(recurses<<<1, 1>>>(fresh(1), 200));
    ALONE(exhausts_heap<<<1, 32>>>((int **)fresh(64)));
    // expect invalid-launch: registers each
    ALONE(hungry<<<1, 1024>>>((float *)fresh(1024), 1));
    cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20);
    ALONE(chatty<<<2, 1024>>>());
}
