// Mistakes under dynamic parallelism. The last one ends the program.
// status: 1

__device__ int cells[64], result;

__global__ void nothing() {
}

__global__ void take(int *values) {
    values[0] = 1;
}

__global__ void fill() {
    // expect global-race: read by `reads_childs_output` and written by `fill`
    cells[threadIdx.x] = 7;
}

__global__ void reads_childs_output() {
    fill<<<1, 32>>>();
    __syncthreads();
    // other side
    result = cells[3];
}

__global__ void sum() {
    // expect global-race: `cells[32]` is written by `launches_before_barrier` and read by `sum`
    atomicAdd(&result, cells[threadIdx.x]);
}

__global__ void launches_before_barrier() {
    if (threadIdx.x % 32 == 0)
        // other side
        cells[threadIdx.x] = 9;
    if (threadIdx.x == 0)
        sum<<<1, 64>>>();
}

__global__ void increment() {
    // expect global-race: by another launch of `increment`
    cells[threadIdx.x]++;
}

__global__ void siblings_overlap() {
    increment<<<1, 32, 0, cudaStreamFireAndForget>>>();
}

__global__ void block_too_large(int n) {
    // expect invalid-launch: `nothing` is launched with 2000 threads in a block
    nothing<<<1, n>>>();
}

__global__ void everyone_launches() {
    // expect invalid-launch: 2048 child grids are pending
    nothing<<<1, 1>>>();
}

__global__ void passes_shared() {
    __shared__ int tile[4];
    // expect child-argument: its parent's shared memory
    take<<<1, 1>>>(tile);
}

__device__ __noinline__ void launch_on(int *values) {
    // expect child-argument: its parent's local memory
    take<<<1, 1>>>(values);
}

__global__ void passes_local() {
    int mine[4];
    launch_on(mine);
}

__global__ void endless() {
    // expect runaway: levels deep
    endless<<<1, 1, 0, cudaStreamTailLaunch>>>();
}

int main() {
    reads_childs_output<<<1, 1>>>();
    launches_before_barrier<<<1, 64>>>();
    siblings_overlap<<<1, 2>>>();
    block_too_large<<<1, 1>>>(2000);
    everyone_launches<<<9, 256>>>();
    passes_shared<<<1, 1>>>();
    passes_local<<<1, 1>>>();
    endless<<<1, 1>>>();
    cudaDeviceSynchronize();
}
