// CHUNKS dealt to STREAMS; THREADS in a block. BY_STAGE issues all uploads, then all kernels, then
// all downloads. DIRECT: 1 has the kernel read pinned memory, 2 write it too. WAIT after each
// chunk.
__global__ void stretch_kernel(const unsigned *in, unsigned *out, size_t n, int rounds) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned key = in[i];
    for (int round = 0; round < rounds; round++)
        key = (key ^ (key >> 15)) * 0x2c1b3c6du + 1u;
    out[i] = key;
}

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    cudaStream_t streams[STREAMS];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    size_t each = (n + CHUNKS - 1) / CHUNKS;
    for (int stage = 0; stage < (BY_STAGE ? 3 : 1); stage++) {
        for (size_t at = 0; at < n; at += each) {
            size_t count = min(each, n - at), bytes = count * sizeof(unsigned);
            cudaStream_t stream = streams[at / each % STREAMS];
            if (stage == 0 && !DIRECT)
                cudaMemcpyAsync(work + at, keys + at, bytes, cudaMemcpyHostToDevice, stream);
            if (stage == BY_STAGE)
                stretch_kernel<<<(count + THREADS - 1) / THREADS, THREADS, 0, stream>>>(
                    (DIRECT ? keys : work) + at, (DIRECT == 2 ? digests : work) + at, count,
                    rounds);
            if (stage == 2 * BY_STAGE && DIRECT < 2)
                cudaMemcpyAsync(digests + at, work + at, bytes, cudaMemcpyDeviceToHost, stream);
            if (WAIT)
                cudaStreamSynchronize(stream);
        }
    }
    cudaDeviceSynchronize();
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
    return cudaGetLastError();
}
