// What the clean programs share. Each checks its own results, and fails with the line.
#ifndef EXPECT_CUH
#define EXPECT_CUH

#include <cstdio>
#include <cstdlib>

#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : (printf("line %d is false\n", __LINE__), exit(9)))

constexpr unsigned ALL = 0xffffffff;

// Zeroed device memory, which the reset at the end of main releases.
template <class T = int> T *zeros(size_t count) {
    T *values;
    cudaMalloc(&values, count * sizeof(T));
    cudaMemset(values, 0, count * sizeof(T));
    return values;
}

// Memory that nothing has written.
template <class T = int> T *unset(size_t count) {
    T *values;
    cudaMalloc(&values, count * sizeof(T));
    return values;
}

template <class T> T fetch(const T *on_device) {
    T value;
    EXPECT(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost) == cudaSuccess);
    return value;
}

#endif
