// Initialised variables of each space, the symbol calls, managed and mapped memory, the heap.
// finds: invalid-copy refused-call
#include "show.cuh"

struct Setting {
    char name[5];
    double gain;
    const int *target;
};

__device__ int primes[8] = {2, 3, 5, 7, 11};
__device__ long long zeroed[4];
__device__ Setting setting = {"gain", -2.5, &primes[3]};
__device__ const char *words[] = {"zero", "one"};
__constant__ short weights[2][3] = {{1, -2, 3}, {-4, 5}};
__constant__ float4 colour = {0.25f, -1, 1e10f, 0};
__managed__ int shared_total = 40;
template <class T> __device__ T unit = T(1);

namespace inner {
static __device__ unsigned char flags[3] = {255, 0, 128};
}

__global__ void print_variables(int i) {
    static int calls = 100;
    printf("%d %d %lld %s %g %d %s\n", primes[i], primes[i + 5], zeroed[i], setting.name,
           setting.gain, *setting.target, words[i % 2]);
    printf("%d %d %g %d %g %d %d\n", weights[i % 2][1], weights[1][i], colour.z, inner::flags[i],
           unit<double> ++, calls++, shared_total++);
}

__global__ void double_all(int *values) {
    values[threadIdx.x] *= 2;
}

struct Node {
    Node *next;
    int value;
};

__device__ Node *lists[40];

__global__ void build_lists() {
    for (unsigned i = 0; i <= threadIdx.x % 5; i++)
        lists[threadIdx.x] = new Node{lists[threadIdx.x], int(i * threadIdx.x)};
}

__global__ void use_heap() {
    int total = 0;
    for (Node *node = lists[threadIdx.x], *next; node; node = next) {
        total = total * 3 + node->value;
        next = node->next;
        delete node;
    }
    SUM(total);
    char *bytes = (char *)malloc(threadIdx.x + 1);
    memset(bytes, threadIdx.x, threadIdx.x + 1);
    SUM(bytes[threadIdx.x / 2] + (uintptr_t)bytes % 16);
    free(bytes);
    free(nullptr);
    if (threadIdx.x == 0)
        printf("more than the heap: %p\n", malloc(64 << 20));
}

static void symbols() {
    int values[8] = {-1, -2, -3}, *address;
    size_t size;
    print_variables<<<1, 1>>>(0);
    finish("as initialised");
    shared_total += 10;
    CALL(cudaMemcpyToSymbol(primes, values, 8, 4));
    CALL(cudaMemcpyToSymbolAsync(weights, values, 12));
    CALL(cudaGetSymbolAddress((void **)&address, primes));
    CALL(cudaMemcpyToSymbol(zeroed, address, 16, 0, cudaMemcpyDeviceToDevice));
    double_all<<<1, 8>>>(address);
    print_variables<<<1, 1>>>(1);
    finish("changed");
    CALL(cudaMemcpyFromSymbol(values, primes, 16, 8));
    printf("%d %d %d %d\n", values[0], values[1], values[2], shared_total);
    CALL(cudaGetSymbolSize(&size, weights));
    SHOW(size);
    CALL(cudaMemcpyToSymbol(primes, values, 32, 4));
    CALL(cudaMemcpyFromSymbol(values, primes, 4, 32));
    CALL(cudaMemcpyToSymbol(primes, values, 0, 32));
    CALL(cudaMemcpyToSymbol(primes, values, 4, 0, cudaMemcpyDeviceToHost));
    CALL(cudaMemcpyFromSymbol(values, primes, 4, 0, cudaMemcpyHostToDevice));
    CALL(cudaMemcpyToSymbol(primes, values, 4, 0, cudaMemcpyDefault));
    CALL(cudaMemcpyToSymbol("primes", values, 4));
    CALL(cudaMemcpyToSymbol(&primes, values, 4));
    CALL(cudaGetSymbolSize(&size, values));
}

static void seen_by_both(const char *name, int *values) {
    for (int i = 0; i < 8; i++)
        values[i] = i;
    double_all<<<1, 8>>>(values);
    finish(name);
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, values + 1);
    printf("%d, of type %d\n", values[7], attributes.type);
}

int main() {
    symbols();
    int *managed, *mapped, *on_device;
    cudaMallocManaged(&managed, 32);
    seen_by_both("managed", managed);
    cudaHostAlloc(&mapped, 32, cudaHostAllocMapped);
    CALL(cudaHostGetDevicePointer(&on_device, mapped, 0));
    seen_by_both("mapped", on_device);
    cudaFree(managed);
    cudaFreeHost(mapped);
    build_lists<<<1, 40>>>();
    use_heap<<<1, 40>>>();
    finish("heap");
    return 0;
}
