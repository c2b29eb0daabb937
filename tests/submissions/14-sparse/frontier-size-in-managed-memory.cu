// Kernels count in managed memory, which the host reads once for each level. That is no fetching of
// the inputs, however often the count changes.
// expect: breadth_first passed full
__global__ void begin(int *parents, int *frontier, int source) {
    parents[source] = frontier[0] = source;
}

__global__ void advance(const int *starts, const int *targets, int *parents, const int *frontier,
                        int size, int *next, int *next_size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size)
        return;
    int node = frontier[i];
    for (int e = starts[node]; e < starts[node + 1]; e++)
        if (atomicCAS(&parents[targets[e]], -1, node) == -1)
            next[atomicAdd(next_size, 1)] = targets[e];
}

extern "C" cudaError_t breadth_first(const int *starts, const int *targets, int *parents, int *work,
                                     int nodes, int source) {
    int *found = nullptr;
    cudaError_t status = cudaMallocManaged(&found, sizeof(int));
    if (status == cudaSuccess)
        status = cudaMemset(parents, 0xff, nodes * sizeof(int));
    if (status == cudaSuccess) {
        begin<<<1, 1>>>(parents, work, source);
        status = cudaGetLastError();
    }
    for (int size = 1, level = 0; size > 0 && status == cudaSuccess; level++) {
        *found = 0;
        advance<<<size / 256 + 1, 256>>>(starts, targets, parents, work + level % 2 * nodes, size,
                                         work + (level + 1) % 2 * nodes, found);
        status = cudaGetLastError();
        if (status == cudaSuccess)
            status = cudaDeviceSynchronize();
        size = *found;
    }
    cudaFree(found);
    return status;
}
