// At most THREADS in a block, which takes a row. EACH: steps for each launch. COPY_BACK copies the
// tile where others swap two. Real is the type of the tile; GAP spreads its cells.
__global__ void diffuse_kernel(const float *in, float *out, int length, int steps) {
    extern __shared__ Real tiles[];
    Real *now = tiles, *next = tiles + (length + 2) * GAP;
    size_t row = (size_t)blockIdx.x * length;
    if (threadIdx.x == 0)
        now[0] = next[0] = now[(length + 1) * GAP] = next[(length + 1) * GAP] = 0;
    for (int k = threadIdx.x; k < length; k += blockDim.x)
        now[(k + 1) * GAP] = in[row + k];
    __syncthreads();
    for (int step = 0; step < steps; step++) {
        for (int k = threadIdx.x; k < length; k += blockDim.x)
            next[(k + 1) * GAP] = (now[k * GAP] + 2 * now[(k + 1) * GAP] + now[(k + 2) * GAP]) / 4;
        __syncthreads();
        if (COPY_BACK) {
            for (int k = threadIdx.x; k < length; k += blockDim.x)
                now[(k + 1) * GAP] = next[(k + 1) * GAP];
            __syncthreads();
        } else {
            Real *spare = now;
            now = next;
            next = spare;
        }
    }
    for (int k = threadIdx.x; k < length; k += blockDim.x)
        out[row + k] = now[(k + 1) * GAP];
}

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    for (int done = 0; rows > 0 && (done == 0 || done < steps); done += EACH)
        diffuse_kernel<<<rows, min(length, THREADS), 2 * (length + 2) * GAP * sizeof(Real)>>>(
            done ? out : in, out, length, min(EACH, steps - done));
    return cudaGetLastError();
}
