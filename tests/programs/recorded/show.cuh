// How the recorded programs print. -DEVERY_VALUE also prints what goes into each checksum.
#ifndef SHOW_CUH
#define SHOW_CUH

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>

// A runtime call and its answer. The last error is cleared, so that the lines are independent.
#define CALL(...)                                                                                  \
    (printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__)), cudaGetLastError())
#define SHOW(...) printf("%s = %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
// One checksum of an expression's values in all the threads of a block.
#define SUM(...) print_checksum(#__VA_ARGS__, bits_of(__VA_ARGS__))

template <class T> __device__ uint64_t bits_of(T value) {
    return (uint64_t)value;
}

// CUDA promises no particular NaN, so all count as one.
__device__ inline uint64_t bits_of(float value) {
    return value != value ? 0x7fc00000 : __float_as_uint(value);
}

__device__ inline uint64_t bits_of(double value) {
    return value != value ? 0x7ff8ULL << 48 : __double_as_longlong(value);
}

__host__ __device__ inline uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

__device__ __noinline__ void print_checksum(const char *name, uint64_t bits) {
    __shared__ uint64_t values[1024];
    values[threadIdx.x] = bits;
    __syncthreads();
    if (threadIdx.x == 0) {
        uint64_t sum = 1;
        for (unsigned t = 0; t < blockDim.x; t++) {
            sum = mix(sum + values[t]);
#ifdef EVERY_VALUE
            printf("  %s [%u] %llx\n", name, t, (unsigned long long)values[t]);
#endif
        }
        printf("%08x %s\n", (unsigned)sum, name);
    }
    __syncthreads();
}

inline unsigned checksum(const void *start, size_t bytes) {
    uint64_t sum = 1;
    for (size_t i = 0; i < bytes; i++)
        sum = mix(sum + ((const unsigned char *)start)[i]);
    return (unsigned)sum;
}

// Waits for the device, so that its lines come before the host's next.
inline void finish(const char *what) {
    cudaError_t launch = cudaGetLastError();
    cudaError_t run = cudaDeviceSynchronize();
    printf("-- %s: %s\n", what, cudaGetErrorName(launch ? launch : run));
}

#endif
