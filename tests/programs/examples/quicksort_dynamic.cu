// A quicksort in which each partition launches the sorts of its two sides.
// needs: -rdc=true
#include "example.cuh"

constexpr int n = 300, small = 16;

__device__ int launches, deepest;

__global__ void quicksort(int *values, int count, int depth) {
    atomicAdd(&launches, 1);
    atomicMax(&deepest, depth);
    if (count <= small || depth == 10) {
        for (int i = 1; i < count; i++)
            for (int j = i; j > 0 && values[j - 1] > values[j]; j--)
                exchange(values[j - 1], values[j]);
        return;
    }

    int below = 0;
    for (int i = 0; i < count - 1; i++)
        if (values[i] < values[count - 1])
            exchange(values[i], values[below++]);
    exchange(values[below], values[count - 1]);
    for (int side = 0; side < 2; side++) {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        quicksort<<<1, 1, 0, stream>>>(side ? values + below + 1 : values,
                                       side ? count - below - 1 : below, depth + 1);
        cudaStreamDestroy(stream);
    }
}

int main() {
    Buffer<int> values(n, [](int i) { return noise(i) % 5000; });
    quicksort<<<1, 1>>>(values, n, 0);
    values.print("sorted");
    int descents = 0, launched, depth;
    for (int i = 1; i < n; i++)
        descents += values.host[i - 1] > values.host[i];
    CHECK(cudaMemcpyFromSymbol(&launched, launches, sizeof launched));
    CHECK(cudaMemcpyFromSymbol(&depth, deepest, sizeof depth));
    printf("descents: %d\n", descents);
    printf("%d launches, %d deep\n", launched, depth);
    return 0;
}
