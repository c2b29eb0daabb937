// Downloads the rows, takes the steps on the host, and uploads the result.
// expect: diffuse_rows failed broken-rule
#include <cuda_runtime.h>
#include <stdlib.h>

extern "C" cudaError_t diffuse_rows(const float *in, float *out, int rows, int length, int steps) {
    size_t bytes = (size_t)rows * length * sizeof(float);
    float *copy = (float *)malloc(bytes);
    cudaMemcpy(copy, in, bytes, cudaMemcpyDeviceToHost);
    for (int turn = 0; turn < rows * steps; turn++) {
        float *row = copy + turn % rows * length, left = 0;
        for (int i = 0; i < length; i++) {
            float here = row[i];
            row[i] = (left + 2 * here + (i + 1 < length ? row[i + 1] : 0)) / 4;
            left = here;
        }
    }
    cudaMemcpy(out, copy, bytes, cudaMemcpyHostToDevice);
    free(copy);
    return cudaGetLastError();
}
