// A work-efficient exclusive scan, padded against bank conflicts, in dynamic shared memory.
#include "example.cuh"

__host__ __device__ constexpr int padded(int i) {
    return i + i / 32;
}

__global__ void scan(int *values, int n) {
    extern __shared__ int tree[];
    int t = threadIdx.x;
    for (int i = t; i < n; i += blockDim.x)
        tree[padded(i)] = values[i];
    for (int step = 1; step < n; step *= 2) {
        __syncthreads(); // the children's sums are ready
        int right = (2 * t + 2) * step - 1;
        if (right < n)
            tree[padded(right)] += tree[padded(right - step)];
    }

    if (t == 0)
        tree[padded(n - 1)] = 0;
    for (int step = n / 2; step > 0; step /= 2) {
        __syncthreads(); // the parents' prefixes are ready
        int right = (2 * t + 2) * step - 1;
        if (right < n) {
            int left = tree[padded(right - step)];
            tree[padded(right - step)] = tree[padded(right)];
            tree[padded(right)] += left;
        }
    }

    __syncthreads(); // the leaves are ready
    for (int i = t; i < n; i += blockDim.x)
        values[i] = tree[padded(i)];
}

int main() {
    for (int n = 2; n <= 1024; n *= 8) {
        Buffer<int> values(n, [](int i) { return noise(i) % 10; });
        scan<<<1, n / 2, padded(n) * sizeof(int)>>>(values, n);
        printf("%d ", n);
        values.print("values");
    }

    return 0;
}
