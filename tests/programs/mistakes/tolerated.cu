// The tolerated idioms that draw a warning, and leave the status at 0. Those that draw nothing are
// in clean/.
// status: 0
#include "../clean/expect.cuh"

__global__ void look_before_atomic(int *greatest) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // other side
    if (i > *greatest)
        // expect tolerated-race: only used to skip an atomic
        atomicMax(greatest, i);
}

__global__ void look_before_counting(int *count) {
    // other side
    if (*count < 50)
        // expect tolerated-race: only used to skip an atomic
        atomicAdd(count, 1);
}

// Swaps that nobody checks: all store one value, any may win, and a link only ever gets shorter.
__global__ void reach_level(int *level, int next) {
    // other side
    if (next > *level)
        // expect tolerated-race: only used to skip an atomic
        atomicExch(level, next);
}

__global__ void name_any_finder(int *finder) {
    // other side
    if (*finder == 0)
        // expect tolerated-race: only used to skip an atomic
        atomicExch(finder, blockIdx.x * blockDim.x + threadIdx.x + 1);
}

__global__ void chain_nodes(int *parents) {
    parents[threadIdx.x] = max((int)threadIdx.x - 1, 0);
}

__global__ void halve_paths(int *parents) {
    for (int node = 63 - blockIdx.x; node != 0;) {
        int parent = parents[node];
        // expect tolerated-race: may find an old value
        atomicCAS(parents + node, parent, parents[parent]);
        node = parent;
    }
}

// Each thread passes on at least its own value, so none need wait for the others.
__global__ void greatest_so_far(int *out) {
    __shared__ int greatest;
    if (threadIdx.x == 0)
        greatest = 0;
    __syncthreads();
    // other side
    atomicMax(&greatest, threadIdx.x);
    // expect tolerated-race: does not wait for the other threads' updates
    atomicMax(out, greatest);
}

// Each thread takes its own item off a work list, and puts another's on.
__global__ void work_list(int *is_listed, int *added) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // other side
    is_listed[i] = 0;
    // expect tolerated-race: may undo an atomic
    atomicAdd(added, !atomicExch(is_listed + i / 2, 1));
}

// A label only ever falls, so it is no harm if a shortcut's store undoes an atomic.
__global__ void shorten_paths(int *labels) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // other side
    labels[i] = labels[i] / 2;
    // expect tolerated-race: may undo an atomic
    atomicMin(labels + i / 2, -i);
}

__global__ void look_before_setting(int *flag) {
    // other side
    if (!*flag)
        // expect tolerated-race: may pass the test
        *flag = 1;
}

__global__ void lock_with_one_fence(int *lock, int *count) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    // expect tolerated-race: after taking the lock
    *count += 1;
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void volatile_message(volatile int *cells, int *out) {
    if (blockIdx.x == 0) {
        // other side
        cells[0] = 42;
        cells[1] = 1;
    } else {
        while (!cells[1]) {
        }
        // expect tolerated-race: orders no other memory
        *out = cells[0];
    }
}

__global__ void equal_by_chance(const int *in, int *out) {
    // expect tolerated-race: from different elements
    *out = in[blockIdx.x];
}

__global__ void fixed_boundary(int *cells, int *out) {
    if (threadIdx.x == 0)
        // other side
        cells[0] = 0x01010101;
    // expect tolerated-race: leaves the value as it was
    out[threadIdx.x] = cells[threadIdx.x / 2];
}

static int *filled(int count, int byte) {
    int *values = unset(count);
    cudaMemset(values, byte, count * sizeof(int));
    return values;
}

int main() {
    look_before_atomic<<<3, 64>>>(zeros(1));
    look_before_counting<<<3, 64>>>(zeros(1));
    reach_level<<<3, 64>>>(zeros(1), 5);
    name_any_finder<<<3, 64>>>(zeros(1));
    int *parents = unset(64);
    chain_nodes<<<1, 64>>>(parents);
    halve_paths<<<4, 1>>>(parents);
    greatest_so_far<<<1, 64>>>(zeros(1));
    work_list<<<2, 64>>>(zeros(128), zeros(1));
    shorten_paths<<<2, 64>>>(filled(128, 0x7f));
    look_before_setting<<<3, 64>>>(zeros(1));
    lock_with_one_fence<<<3, 1>>>(zeros(1), zeros(1));
    volatile_message<<<2, 1>>>(zeros(2), unset(1));
    equal_by_chance<<<2, 1>>>(filled(2, 1), unset(1));
    fixed_boundary<<<1, 64>>>(filled(64, 1), unset(64));
    cudaDeviceReset();
    return 0;
}
