// What CUDA leaves undefined and students' code does anyway. The virtual GPU follows the card.
#include "show.cuh"

template <class T> __global__ void divide(T a, T zero) {
    printf("%lld / 0 = %llx, remainder %llx\n", (long long)a, (long long)(T)(a / zero),
           (long long)(T)(a % (T)(zero * zero)));
}

template <class T> __global__ void overflow(T least, T minus_one) {
    printf("least / -1 = %llx, remainder %llx\n", (long long)(least / minus_one),
           (long long)(least % (minus_one | 1)));
}

__global__ void shift(int a, long long b, int by) {
    printf("by %d: %x %x %x %llx %llx\n", by, a << by, a >> by, (unsigned)a >> by, b << by,
           b >> by);
}

__global__ void shuffle_from_gone(int *values, int staying) {
    int value = values[threadIdx.x];
    if (threadIdx.x >= staying)
        return;
    values[threadIdx.x] = __shfl_down_sync(0xffffffff, value, 4);
}

static void shuffle(const char *name, int threads) {
    int values[32], *on_device;
    for (int i = 0; i < 32; i++)
        values[i] = 100 + i;
    cudaMalloc(&on_device, sizeof values);
    cudaMemcpy(on_device, values, sizeof values, cudaMemcpyHostToDevice);
    shuffle_from_gone<<<1, threads>>>(on_device, 10);
    cudaMemcpy(values, on_device, sizeof values, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 10; i++)
        printf("%d ", values[i]);
    finish(name);
    cudaFree(on_device);
}

template <class T> static void divide_by_zero(const char *name) {
    for (int a : {0, 7, -7})
        divide<T><<<1, 1>>>(a, 0);
    finish(name);
}

int main() {
    divide_by_zero<short>("short");
    divide_by_zero<unsigned short>("unsigned short");
    divide_by_zero<int>("int");
    divide_by_zero<unsigned>("unsigned");
    overflow<int><<<1, 1>>>(INT32_MIN, -1);
    overflow<long long><<<1, 1>>>(INT64_MIN, -1);
    for (int by : {32, 33, 64, -1})
        shift<<<1, 1>>>(-5, -5, by);
    finish("overflow");
    shuffle("lanes that have returned", 32);
    shuffle("lanes that were never there", 10);
    return 0;
}
