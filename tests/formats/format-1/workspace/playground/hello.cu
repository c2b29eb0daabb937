/* A whole CUDA program to play with. `grader run hello.cu` runs it on the virtual GPU, and
 * `grader show hello.cu` draws what it did. handouts/00-toolchain.md says how to build it. */
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

/* Only a whole program may give up like this: a library function returns its error. */
#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t status = (call);                                                               \
        if (status != cudaSuccess) {                                                               \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status));        \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

__global__ void square(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = i * i;
}

int main() {
    const int n = 10;
    int out_h[n];
    int *out_d = nullptr;
    CHECK(cudaMalloc(&out_d, sizeof out_h));
    square<<<3, 4>>>(out_d, n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(out_h, out_d, sizeof out_h, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(out_d));

    printf("Hello from the GPU:");
    for (int i = 0; i < n; i++)
        printf(" %d", out_h[i]);
    printf("\n");
    return 0;
}
