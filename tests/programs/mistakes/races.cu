// Races within a grid, and barriers that not all threads meet.
// status: 1

__global__ void no_barrier(int *out) {
    __shared__ int tile[64];
    // other side
    tile[threadIdx.x] = threadIdx.x;
    // expect shared-race: with no barrier between
    out[threadIdx.x] = tile[63 - threadIdx.x];
}

__global__ void refilled_too_soon(int *out, int rounds) {
    __shared__ int tile[64];
    int sum = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        // expect shared-race: with no barrier between
        tile[threadIdx.x] = round + threadIdx.x;
        __syncthreads();
        // other side
        sum += tile[63 - threadIdx.x];
    }
    out[threadIdx.x] = sum;
}

__global__ void lockstep(int *out, int first_step) {
    __shared__ volatile int cells[64];
    int t = threadIdx.x;
    cells[t] = cells[t + 32] = t + 1;
    __syncwarp();
    for (int step = first_step; step > 0; step /= 2)
        // expect shared-race: even in one warp
        cells[t] += cells[t + step];
    out[t] = cells[t];
}

__global__ void histogram(int *out) {
    __shared__ int bins[4];
    if (threadIdx.x < 4)
        bins[threadIdx.x] = 0;
    __syncthreads();
    // expect shared-race: `bins[
    bins[threadIdx.x % 4]++;
    __syncthreads();
    out[threadIdx.x] = bins[threadIdx.x % 4];
}

__global__ void total_read_early(int *out) {
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    // other side
    atomicAdd(&total, threadIdx.x + 1);
    if (threadIdx.x == 0)
        // expect shared-race: `total` is updated and read
        *out = total;
}

__global__ void least_not_set_up(int *out) {
    __shared__ int least;
    if (threadIdx.x == 0)
        // other side
        least = 1000;
    // expect shared-race: may be stored late
    atomicMin(&least, 100 - (int)threadIdx.x);
    __syncthreads();
    out[threadIdx.x] = least;
}

__global__ void least_set_up_by_first_block(int *least) {
    if (blockIdx.x == 0)
        // other side
        least[threadIdx.x] = 1000;
    // expect global-race: store it in an earlier launch
    atomicMin(least + threadIdx.x, 100 - (int)blockIdx.x);
}

__global__ void greatest_read_early(int *out) {
    __shared__ int greatest;
    if (threadIdx.x == 0)
        greatest = 0;
    __syncthreads();
    // other side
    atomicMax(&greatest, threadIdx.x);
    if (threadIdx.x == 0)
        // expect shared-race: `greatest` is updated and read
        *out = greatest;
}

__global__ void count_without_atomic(int *count) {
    if (threadIdx.x == 0)
        // expect global-race: by different blocks
        *count += 1;
}

// Every lane stores the same value, and 31 increments are lost all the same.
__global__ void count_in_one_warp(int *count) {
    // expect global-race: with no barrier between
    *count += 1;
}

// These three get the right answer when blocks or warps run one after another.
__global__ void least_by_exchange(int *least) {
    int mine = -1 - (int)blockIdx.x;
    if (mine < *least)
        // expect global-race: between the load and this swap
        atomicExch(least, mine);
}

__global__ void swapped_only_once(int *bits) {
    int old = bits[5];
    // expect global-race: repeat `atomicCAS`
    atomicCAS(bits + 5, old, old | 1 << blockIdx.x);
}

__global__ void sum_by_exchange(int *out) {
    __shared__ float sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    if (threadIdx.x % 32 == 0)
        // expect shared-race: `sum` is updated twice
        atomicExch(&sum, sum + 1.5f);
    __syncthreads();
    out[threadIdx.x] = (int)sum;
}

__global__ void stencil_in_place(int *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // other side
    int right = values[i + 1];
    __syncthreads();
    // expect global-race: element 32 of an allocation
    values[i] = right + 1;
}

__global__ void block_left_out(int *out) {
    // expect global-race: is written twice by different blocks
    out[threadIdx.x] = blockIdx.x + 1;
}

__global__ void zeroed_by_first_block(int *total) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        // other side
        *total = 0;
    __syncthreads();
    // expect global-race: by different blocks
    atomicAdd(total, 1);
}

__global__ void barrier_on_each_side(int *out) {
    __shared__ int cells[64];
    if (threadIdx.x < 32) {
        cells[threadIdx.x] = 1;
        // other side
        __syncthreads();
        out[threadIdx.x] = cells[threadIdx.x + 32];
    } else {
        atomicExch(&cells[threadIdx.x], 2);
        // expect barrier-divergence: wait at different barriers
        __syncthreads();
        atomicAdd(out + threadIdx.x, cells[threadIdx.x - 32]);
    }
}

__global__ void barrier_in_uneven_loop(int *out, int n) {
#pragma unroll 1
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        out[i] = i;
        // other side
        __syncthreads();
    }
    // expect barrier-divergence: wait at different barriers
    __syncthreads();
    out[threadIdx.x]++;
}

__global__ void shuffle_without_all(int *out) {
    int value = threadIdx.x;
    if (threadIdx.x < 16)
        // expect barrier-divergence: will never arrive
        value = __shfl_down_sync(0xffffffff, value, 1);
    // other side
    __syncthreads();
    out[threadIdx.x] = value;
}

static int *fresh(int byte = 0) {
    int *values;
    cudaMalloc(&values, 128 * sizeof(int));
    cudaMemset(values, byte, 128 * sizeof(int));
    return values;
}

#define ALONE(...) (__VA_ARGS__, cudaDeviceReset())

int main() {
    ALONE(no_barrier<<<1, 64>>>(fresh()));
    ALONE(refilled_too_soon<<<1, 64>>>(fresh(), 2));
    ALONE(lockstep<<<1, 32>>>(fresh(), 16));
    ALONE(histogram<<<1, 64>>>(fresh()));
    ALONE(total_read_early<<<1, 64>>>(fresh()));
    ALONE(least_not_set_up<<<1, 64>>>(fresh()));
    ALONE(least_set_up_by_first_block<<<2, 32>>>(fresh()));
    ALONE(greatest_read_early<<<1, 64>>>(fresh()));
    ALONE(count_without_atomic<<<4, 32>>>(fresh()));
    ALONE(count_in_one_warp<<<1, 32>>>(fresh()));
    ALONE(least_by_exchange<<<4, 1>>>(fresh()));
    ALONE(swapped_only_once<<<4, 1>>>(fresh()));
    ALONE(sum_by_exchange<<<1, 64>>>(fresh()));
    ALONE(stencil_in_place<<<2, 32>>>(fresh()));
    ALONE(block_left_out<<<2, 32>>>(fresh()));
    ALONE(zeroed_by_first_block<<<2, 32>>>(fresh(1)));
    ALONE(barrier_on_each_side<<<1, 64>>>(fresh()));
    ALONE(barrier_in_uneven_loop<<<1, 64>>>(fresh(), 96));
    ALONE(shuffle_without_all<<<1, 32>>>(fresh()));
    return 1;
}
