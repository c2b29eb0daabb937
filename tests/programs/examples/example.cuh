// What the examples share: checked calls, seeded data, device buffers, and short forms of results.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) check_call((call), #call)

using Bits = unsigned long long;

constexpr unsigned whole_warp = 0xffffffffu;

static inline void check_call(cudaError_t error, const char *call) {
    if (error == cudaSuccess)
        return;
    printf("%s: %s\n", call, cudaGetErrorName(error));
    exit(1);
}

// Value `i` of sequence `seed`. It keeps no state, so any thread can draw any value.
static inline __host__ __device__ unsigned noise(unsigned i, unsigned seed = 0) {
    unsigned x = (i + 1) * 0x9e3779b1u + seed * 0x632be5abu;
    x = (x ^ x >> 15) * 0x5bd1e995u;
    x = (x ^ x >> 13) * 0x27d4eb2fu;
    return x ^ x >> 16;
}

// A multiple of 2^-16 in [0, 1): coarse enough that scaling by a small integer is exact.
static inline __host__ __device__ float unit_noise(unsigned i, unsigned seed = 0) {
    return (noise(i, seed) >> 16) * (1.0f / 65536);
}

static inline __device__ int global_thread() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

template <class T> static inline __host__ __device__ void exchange(T &a, T &b) {
    T kept = a;
    a = b;
    b = kept;
}

template <class T> static inline __host__ __device__ Bits bits_of(T value) {
    static_assert(sizeof value <= sizeof(Bits), "too wide for one cell");
    Bits bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

// FNV-1a of the bytes, so T must have no padding.
template <class T> static inline unsigned digest(const T *values, int count) {
    unsigned hash = 2166136261u;
    for (size_t i = 0; i < count * sizeof(T); i++)
        hash = (hash ^ ((const unsigned char *)values)[i]) * 16777619u;
    return hash;
}

// For exact results: the digest of all the values, then three of them.
template <class T> static inline void print_digest(const char *name, const T *values, int count) {
    printf("%s: digest %08x, samples %.17g %.17g %.17g\n", name, digest(values, count),
           (double)values[0], (double)values[count / 2], (double)values[count - 1]);
}

// For results compared with a tolerance: the mean magnitude, then three of the values.
template <class T> static inline void print_rounded(const char *name, const T *values, int count) {
    double total = 0;
    for (int i = 0; i < count; i++)
        total += fabs((double)values[i]);
    printf("%s: mean %.7g samples %.7g %.7g %.7g\n", name, total / count, (double)values[0],
           (double)values[count / 2], (double)values[count - 1]);
}

// An array on the device, with a copy on the host. It converts to its device pointer.
template <class T> struct Buffer {
    const int count;
    T *host, *device;

    explicit Buffer(int count) : count(count), host((T *)calloc(count, sizeof(T))) {
        CHECK(cudaMalloc(&device, count * sizeof(T)));
        write();
    }
    template <class Make> Buffer(int count, Make make) : Buffer(count) {
        for (int i = 0; i < count; i++)
            host[i] = make(i);
        write();
    }
    Buffer(const Buffer &) = delete;
    ~Buffer() {
        CHECK(cudaFree(device));
        free(host);
    }
    operator T *() const {
        return device;
    }
    void write() {
        CHECK(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice));
    }
    T *read() {
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost));
        return host;
    }
    void print(const char *name) {
        print_digest(name, read(), count);
    }
    void print_rounded(const char *name) {
        ::print_rounded(name, read(), count);
    }
};

// A table has a row for each operation and a column for each thread. Cells of type Bits hold a
// result's exact bits; cells of type double hold its value, for comparing with a tolerance.
template <class... Ts> static inline __device__ void store_column(Bits *table, Ts... results) {
    int row = 0;
    ((table[row++ * gridDim.x * blockDim.x + global_thread()] = bits_of(results)), ...);
}

template <class... Ts> static inline __device__ void store_column(double *table, Ts... results) {
    int row = 0;
    ((table[row++ * gridDim.x * blockDim.x + global_thread()] = (double)results), ...);
}

static inline void print_row(const char *name, const Bits *row, int count) {
    printf("%s: digest %08x, samples %llx %llx %llx\n", name, digest(row, count), row[0],
           row[count / 2], row[count - 1]);
}

static inline void print_row(const char *name, const double *row, int count) {
    print_rounded(name, row, count);
}

// Runs one block of a kernel that calls store_column, and prints a row for each word of `names`.
template <class Cell, class... Parameters, class... Arguments>
static inline void tabulate(const char *names, void (*kernel)(Cell *, Parameters...), int threads,
                            const Arguments &...arguments) {
    int rows = 1;
    for (const char *c = names; *c; c++)
        rows += *c == ' ';
    Buffer<Cell> table(rows * threads);
    kernel<<<1, threads>>>(table, arguments...);
    table.read();
    for (int row = 0; row < rows; row++) {
        char name[64];
        int length = strcspn(names, " ");
        snprintf(name, sizeof name, "%.*s", length, names);
        print_row(name, table.host + row * threads, threads);
        names += length + 1;
    }
}
