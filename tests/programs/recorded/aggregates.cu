// Vector types, structs by value, local arrays, templates and lambdas.
#include "show.cuh"

struct Padded {
    char tag;
    double weight;
    short pair[3];
    int count;
};

struct Packed {
    unsigned low : 3;
    int middle : 9;
    unsigned high : 20;
};

struct Table {
    int entries[40];
};

struct Scale {
    float factor;
    __device__ float operator()(float x) const {
        return x * factor;
    }
};

template <class Vector> __global__ void swap_pairs(Vector *vectors) {
    Vector v = vectors[threadIdx.x];
    auto x = v.x;
    v.x = v.y;
    v.y = x;
    __shared__ Vector staged[8];
    staged[threadIdx.x] = v;
    __syncthreads();
    vectors[threadIdx.x] = staged[7 - threadIdx.x];
}

__device__ __noinline__ Padded advance(Padded p, float4 step, signed char by) {
    p.tag += by;
    p.weight += step.x + step.w;
    p.pair[p.count % 3] -= 300;
    return p;
}

template <int N, class F> __device__ auto fold(F f) {
    if constexpr (N == 0)
        return f(0);
    else
        return f(N) + fold<N - 1>(f);
}

template <class... Ts> __device__ long long total(Ts... values) {
    return (values + ...);
}

__global__ void by_value(bool flag, Padded p, char c, Table table, short s, float3 f, Scale scale,
                         dim3 shape) {
    int t = threadIdx.x;
    p.count += t;
    Padded q = advance(p, make_float4(t, 1, 2, f.z), -t);
    SUM(total(flag, c, s, q.tag, q.pair[0], q.pair[1] * 2, q.pair[2] * 3, shape.y));
    SUM(q.weight);
    SUM(table.entries[t % 40]);
    table.entries[t % 7] = -t;
    SUM(table.entries[t % 5]);
    SUM(scale(t));
    SUM(fold<5>([=](int i) { return i * t + s; }));
    Packed packed = {t % 8u, t - 40, t * 999u};
    packed.middle -= 100;
    SUM(packed.low + packed.middle * 8 + packed.high * 4096);
}

__global__ void local_arrays(const int4 *vectors) {
    int t = threadIdx.x, sorted[17], swaps = 0;
    auto exchange = [&](int &a, int &b) {
        int kept = a;
        a = b;
        b = kept;
        swaps++;
    };
    for (int i = 0; i < 17; i++) {
        sorted[i] = mix(t * 17 + i) % 1000;
        for (int j = i; j > 0 && sorted[j - 1] > sorted[j]; j--)
            exchange(sorted[j - 1], sorted[j]);
    }
    SUM(sorted[t % 17] + 1000 * swaps);
    unsigned char counts[5][7] = {}, copy[35];
    for (int value : sorted)
        counts[value % 5][value % 7]++;
    memcpy(copy, counts, sizeof copy);
    memset(copy, 9, t % 20);
    SUM(copy[t % 35] + 16 * copy[t * 3 % 35]);
    __shared__ int shared[64];
    shared[t] = -t;
    const int *anywhere = t % 3 == 0 ? &sorted[t % 17] : t % 3 == 1 ? &shared[t] : &vectors->y;
    SUM(*anywhere);
    SUM(__ldg(&vectors[t % 8]).w);
}

__global__ void positions(int *out) {
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[block * 42 + thread] = threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z +
                               1000 * blockIdx.y + 10000 * gridDim.z + warpSize * blockDim.z;
}

static unsigned char bytes[12 * 42 * 4];

static void print_memory(const char *name, const void *memory) {
    cudaMemcpy(bytes, memory, sizeof bytes, cudaMemcpyDeviceToHost);
    printf("%08x %s\n", checksum(bytes, sizeof bytes), name);
}

#define SWAP(Vector) (swap_pairs<<<1, 8>>>((Vector *)memory), print_memory(#Vector, memory))

int main() {
    void *memory;
    cudaMalloc(&memory, sizeof bytes);
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = mix(i);
    cudaMemcpy(memory, bytes, sizeof bytes, cudaMemcpyHostToDevice);
    SWAP(char2);
    SWAP(uchar3);
    SWAP(uchar4);
    SWAP(short2);
    SWAP(ushort4);
    SWAP(int2);
    SWAP(int3);
    SWAP(float4);
    SWAP(double2);
    SWAP(longlong2);
    Table table;
    for (int i = 0; i < 40; i++)
        table.entries[i] = i * i;
    by_value<<<1, 64>>>(true, {'a', 0.25, {1, -2, 3}, 4}, -5, table, -600, {1, 2, 3}, {1.5f},
                        dim3(2, 3));
    finish("by value");
    local_arrays<<<1, 64>>>((int4 *)memory);
    finish("local arrays");
    positions<<<dim3(2, 3, 2), dim3(7, 2, 3)>>>((int *)memory);
    print_memory("positions", memory);
    cudaFree(memory);
    return 0;
}
