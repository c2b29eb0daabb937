// Litmus tests of the memory model. Each lacks one link of its chain, and has a twin of the same
// name in clean/ordering.cu that has it.
// status: 1
#include <cuda/atomic>

#include "../clean/expect.cuh"

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

__device__ void wait_for(int *flag, int value = 1) {
    while (atomicAdd(flag, 0) < value) {
    }
}

// ---- Message passing.

__global__ void flag_after_fence(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        // other side
        *data = 42;
        atomicExch(flag, 1);
    } else {
        wait_for(flag);
        __threadfence();
        // expect global-race: the writer's fence is missing
        *out = *data;
    }
}

__global__ void fence_of_device_scope(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        // other side
        *data = 42;
        __threadfence_block();
        atomicExch(flag, 1);
    } else {
        wait_for(flag);
        __threadfence();
        // expect global-race: is one block, but these threads are in different blocks
        *out = *data;
    }
}

__global__ void release_store(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        // other side
        *data = 42;
        Flag(*flag).store(1, cuda::memory_order_relaxed);
    } else {
        while (!Flag(*flag).load(cuda::memory_order_acquire)) {
        }
        // expect global-race: the writer's fence is missing
        *out = *data;
    }
}

__global__ void acquire_load(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        // other side
        *data = 42;
        Flag(*flag).store(1, cuda::memory_order_release);
    } else {
        while (!Flag(*flag).load(cuda::memory_order_relaxed)) {
        }
        // expect global-race: the reader's fence is missing
        *out = *data;
    }
}

__global__ void flag_of_device_scope(int *data, int *flag, int *out) {
    cuda::atomic_ref<int, cuda::thread_scope_block> narrow(*flag);
    if (blockIdx.x == 0) {
        // other side
        *data = 42;
        // other side
        narrow.store(1, cuda::memory_order_release);
    } else {
        // expect global-race: the scope is too narrow
        while (!narrow.load(cuda::memory_order_acquire)) {
        }
        // expect global-race: is one block, but these threads are in different blocks
        *out = *data;
    }
}

__global__ void data_before_flag(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        __threadfence();
        atomicExch(flag, 1);
        // other side
        *data = 42;
    } else {
        wait_for(flag);
        // expect global-race: too soon
        *out = *data;
    }
}

__global__ void flag_that_was_raised(int *data, int *flags, int *out) {
    if (blockIdx.x == 0) {
        // other side
        *data = 42;
        __threadfence();
    } else {
        atomicAdd(flags, 1);
        // expect global-race: makes no thread wait
        *out = *data;
    }
}

// A store ends a release sequence, where a read-modify-write would carry it on.
__global__ void release_sequence(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        // other side
        *data = 42;
        Flag(*flag).store(1, cuda::memory_order_release);
    } else if (blockIdx.x == 1) {
        Flag(*flag).store(2, cuda::memory_order_relaxed);
    } else if (Flag(*flag).load(cuda::memory_order_acquire) == 2) {
        // expect global-race: by different blocks
        *out = *data;
    }
}

// A reduction reads nothing that a fence could acquire.
__global__ void result_of_atomic(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        // other side
        *data = 42;
        __threadfence();
        atomicAdd(flag, 1);
    } else {
        atomicAdd(flag, 1);
        __threadfence();
        // expect global-race: makes no thread wait
        *out = *data;
    }
}

// Causality passes through the second block only if that block releases too.
__global__ void relayed(int *data, int *flags, int *out) {
    if (blockIdx.x == 0) {
        // other side
        *data = 42;
        Flag(flags[0]).store(1, cuda::memory_order_release);
        return;
    }
    while (!Flag(flags[blockIdx.x - 1]).load(cuda::memory_order_acquire)) {
    }
    if (blockIdx.x == 1)
        Flag(flags[1]).store(1, cuda::memory_order_relaxed);
    else
        // expect global-race: by different blocks
        *out = *data;
}

// ---- Store buffering and load buffering: plain accesses race whatever fences lie between.

__global__ void store_buffering(int *cells, int *, int *out) {
    // other side
    cells[blockIdx.x] = 1;
    __threadfence();
    // expect global-race: by different blocks
    out[blockIdx.x] = cells[1 - blockIdx.x];
}

__global__ void load_buffering(int *cells, int *, int *out) {
    // other side
    out[blockIdx.x] = cells[1 - blockIdx.x];
    // expect global-race: by different blocks
    cells[blockIdx.x] = 1;
}

// ---- A flag for a whole block.

__global__ void writers_meet(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        // other side
        data[threadIdx.x] = 42;
        __threadfence();
        if (threadIdx.x == 0)
            atomicExch(flag, 1);
    } else {
        wait_for(flag);
        // expect global-race: has not waited for the others
        out[threadIdx.x] = data[threadIdx.x];
    }
}

__global__ void readers_meet(int *data, int *flag, int *out) {
    if (blockIdx.x == 0) {
        // other side
        data[threadIdx.x] = 42;
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0)
            atomicExch(flag, 1);
    } else {
        if (threadIdx.x == 0)
            wait_for(flag);
        // expect global-race: does not wait for that thread
        out[threadIdx.x] = data[threadIdx.x];
    }
}

__global__ void last_block(int *parts, int *tickets, int *out) {
    // other side
    parts[blockIdx.x] = blockIdx.x + 1;
    if (atomicAdd(tickets, 1) != gridDim.x - 1)
        return;
    int sum = 0;
    for (int b = 0; b < gridDim.x; b++)
        // expect global-race: the writer's fence is missing
        sum += parts[b];
    *out = sum;
}

// ---- Locks.

__global__ void lock_with_fences(int *count, int *lock, int *) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    // expect global-race: drops the lock
    *count += 1;
    atomicExch(lock, 0);
}

__global__ void one_lock_for_all(int *count, int *locks, int *) {
    while (atomicCAS(locks + blockIdx.x, 0, 1) != 0) {
    }
    __threadfence();
    // expect global-race: the lock is missing
    *count += 1;
    __threadfence();
    atomicExch(locks + blockIdx.x, 0);
}

// The second block's read takes no lock, and the third's must not make the checker forget it.
__global__ void every_reader_locks(int *count, int *lock, int *out) {
    if (blockIdx.x == 1) {
        // other side
        out[1] = *count;
        return;
    }
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    if (blockIdx.x + 1 < gridDim.x)
        out[blockIdx.x] = *count;
    else
        // expect global-race: the lock is missing
        *count = 1;
    __threadfence();
    atomicExch(lock, 0);
}

// ---- Within a block.

__global__ void barrier_and_not_fence(int *, int *done, int *out) {
    __shared__ int cells[64];
    cells[threadIdx.x] = 0;
    __syncthreads();
    // other side
    cells[threadIdx.x] = threadIdx.x + 1;
    // expect shared-race: with no barrier between
    out[threadIdx.x] = cells[threadIdx.x ^ 32];
    __threadfence();
    if (threadIdx.x == 0)
        atomicAdd(done, 1);
}

__global__ void mask_names_both(int *, int *, int *out) {
    __shared__ int cells[32];
    // other side
    cells[threadIdx.x] = threadIdx.x + 1;
    __syncwarp(threadIdx.x < 16 ? 0xffffu : 0xffff0000u);
    // expect shared-race: only for the lanes in its mask
    out[threadIdx.x] = cells[threadIdx.x ^ 16];
}

__global__ void syncwarp_and_not_shuffle(int *, int *, int *out) {
    __shared__ int cells[32];
    // other side
    cells[threadIdx.x] = threadIdx.x;
    int first = __shfl_sync(ALL, threadIdx.x, 0);
    // expect shared-race: orders no memory
    out[threadIdx.x] = cells[threadIdx.x ^ 1] + first;
}

// All read, and the writer waits for only two of the three.
__global__ void waits_for_every_reader(int *, int *, int *out) {
    __shared__ int cell;
    if (threadIdx.x == 0)
        cell = 1;
    __syncthreads();
    // other side
    out[threadIdx.x] = cell;
    if (threadIdx.x < 2)
        __syncwarp(3);
    if (threadIdx.x == 0)
        // expect shared-race: only for the lanes in its mask
        cell = 2;
}

// Each pair of warps has a barrier of its own.
__global__ void barrier_of_some_warps(int *, int *, int *out) {
    __shared__ int cells[128];
    // other side
    cells[threadIdx.x] = threadIdx.x;
    asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
    // expect shared-race: with no barrier between
    out[threadIdx.x] = cells[threadIdx.x ^ 64];
}

__global__ void flag_read_after_barrier(int *, int *, int *out) {
    __shared__ int found;
    found = 0;
    __syncthreads();
    if (threadIdx.x % 3 == 0)
        // other side
        found = 1;
    // expect shared-race: with no barrier between
    out[threadIdx.x] = *(volatile int *)&found;
}

__global__ void neighbouring_bytes(int *, int *, int *out) {
    __shared__ char bytes[32];
    // other side
    bytes[threadIdx.x] = threadIdx.x;
    // expect shared-race: with no barrier between
    out[threadIdx.x] = bytes[threadIdx.x ^ 1];
}

__global__ void volatile_counter(int *count, int *, int *) {
    // expect global-race: one update is then lost
    *(volatile int *)count += 1;
}

__global__ void claimed_once(int *claimed, int *count, int *out) {
    // other side
    if (!*claimed) {
        // expect global-race: by different blocks
        *claimed = 1;
        out[atomicAdd(count, 1)] = blockIdx.x;
    }
}

// ---- Data that is all zero hides nothing.

__global__ void shifted_zeros(int *cells, int *, int *) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // expect global-race: is read and written
    cells[i] = cells[i + 1];
}

__global__ void zeroed_beforehand(int *total, int *, int *) {
    if (blockIdx.x == 0)
        // other side
        *total = 0;
    // expect global-race: may be stored late
    atomicAdd(total, 1);
}

__global__ void own_element_of_zeros(int *in, int *, int *out) {
    // expect global-race: is written twice by different blocks
    out[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
}

// ---- Streams: the writer waits for two of three readers.

__global__ void read_cell(const int *cell, int *out) {
    // other side
    *out = *cell;
}

static void waits_for_every_stream() {
    int *cell = zeros(1), *out = unset(3);
    cudaStream_t streams[3];
    for (int i = 0; i < 3; i++) {
        cudaStreamCreate(&streams[i]);
        read_cell<<<1, 1, 0, streams[i]>>>(cell, out + i);
    }
    cudaStreamSynchronize(streams[0]);
    cudaStreamSynchronize(streams[2]);
    // expect stream-race: with nothing to order them
    cudaMemsetAsync(cell, 1, sizeof *cell, streams[2]);
    cudaDeviceSynchronize();
}

static void run(void (*kernel)(int *, int *, int *), int blocks, int threads) {
    kernel<<<blocks, threads>>>(zeros(256), zeros(8), zeros(256));
}

int main() {
    for (auto pair : {flag_after_fence, fence_of_device_scope, release_store, acquire_load,
                      flag_of_device_scope, data_before_flag, flag_that_was_raised,
                      result_of_atomic, store_buffering, load_buffering, lock_with_fences,
                      one_lock_for_all, volatile_counter, claimed_once, zeroed_beforehand})
        run(pair, 2, 1);
    run(release_sequence, 3, 1);
    run(relayed, 3, 1);
    run(writers_meet, 2, 64);
    run(readers_meet, 2, 64);
    run(last_block, 16, 1);
    run(every_reader_locks, 40, 1);
    run(barrier_and_not_fence, 1, 64);
    run(mask_names_both, 1, 32);
    run(syncwarp_and_not_shuffle, 1, 32);
    run(waits_for_every_reader, 1, 3);
    run(barrier_of_some_warps, 1, 128);
    run(flag_read_after_barrier, 1, 64);
    run(neighbouring_bytes, 1, 32);
    run(shifted_zeros, 2, 32);
    run(own_element_of_zeros, 2, 32);
    waits_for_every_stream();
    cudaDeviceReset();
    return 0;
}
