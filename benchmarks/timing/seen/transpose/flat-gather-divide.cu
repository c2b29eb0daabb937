// A flat grid-stride loop over the output, which finds its source by 64-bit division and gathers
// it.
#include <cuda_runtime.h>

__global__ void gather(const float *in, float *out, size_t rows, size_t columns) {
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < rows * columns;
         i += (size_t)gridDim.x * blockDim.x)
        out[i] = in[i % rows * columns + i / rows];
}

extern "C" cudaError_t transpose(const float *in, float *out, int rows, int columns) {
    size_t blocks = ((size_t)rows * columns + 255) / 256;
    if (blocks > 4096)
        blocks = 4096;
    if (blocks)
        gather<<<blocks, 256>>>(in, out, rows, columns);
    return cudaGetLastError();
}
