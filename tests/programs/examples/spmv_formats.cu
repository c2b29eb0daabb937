// One sparse product three ways: a thread a row, a warp a row, and an atomic for each entry.
#include "example.cuh"

constexpr int rows = 90;

struct Sparse {
    const int *starts, *row_of, *column_of;
    const float *values;
    int entries;

    __device__ float term(int e, const float *x) const {
        return values[e] * x[column_of[e]];
    }
};

__global__ void by_thread(Sparse a, const float *x, float *y) {
    int row = threadIdx.x;
    float sum = 0;
    for (int e = a.starts[row]; e < a.starts[row + 1]; e++)
        sum += a.term(e, x);
    y[row] = sum;
}

__global__ void by_warp(Sparse a, const float *x, float *y) {
    int row = global_thread() / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int e = a.starts[row] + lane; e < a.starts[row + 1]; e += 32)
        sum += a.term(e, x);
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_xor_sync(whole_warp, sum, step);
    if (lane == 0)
        y[row] = sum;
}

__global__ void by_entry(Sparse a, const float *x, float *y) {
    if (int e = global_thread(); e < a.entries)
        atomicAdd(&y[a.row_of[e]], a.term(e, x));
}

int main() {
    int entries = 0, row = 0;
    Buffer<int> starts(rows + 1, [&](int i) { return entries += i ? noise(i) % 45 : 0; });
    Buffer<int> row_of(entries, [&](int e) {
        while (starts.host[row + 1] <= e)
            row++;
        return row;
    });
    Buffer<int> column_of(entries, [](int e) { return noise(e, 1) % rows; });
    // Small integers add exactly in any order.
    Buffer<float> values(entries, [](int e) { return noise(e, 2) % 9 - 4.0f; });
    Buffer<float> x(rows, [](int i) { return i % 7 + 1.0f; }), y(rows);
    Sparse a = {starts, row_of, column_of, values, entries};
    by_thread<<<1, rows>>>(a, x, y);
    y.print("by thread");
    by_warp<<<rows / 3, 96>>>(a, x, y);
    y.print("by warp");
    CHECK(cudaMemset(y, 0, rows * sizeof(float)));
    by_entry<<<(entries + 127) / 128, 128>>>(a, x, y);
    y.print("by entry");
    return 0;
}
