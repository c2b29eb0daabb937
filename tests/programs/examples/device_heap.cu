// Arrays that grow with device malloc, memcpy and memset, and outlive the kernel that made them.
#include "example.cuh"

constexpr int threads = 48;

struct Growing {
    short *items;
    int count, capacity;

    __device__ void append(short item) {
        if (count == capacity) {
            capacity = 2 * capacity + 1;
            short *larger = (short *)malloc(capacity * sizeof(short));
            memset(larger, 0xff, capacity * sizeof(short));
            if (items)
                memcpy(larger, items, count * sizeof(short));
            free(items);
            items = larger;
        }

        items[count++] = item;
    }
};

__global__ void list_divisors(Growing *lists) {
    int number = 60 + threadIdx.x;
    for (int d = 1; d <= number; d++)
        if (number % d == 0)
            lists[threadIdx.x].append(d);
}

// Each list is read and freed by another thread than made it. Spare items count as -1.
__global__ void consume(Bits *table, const Growing *lists) {
    Growing list = lists[threads - 1 - threadIdx.x];
    int sum = 0;
    for (int i = 0; i < list.capacity; i++)
        sum += list.items[i];
    free(list.items);
    store_column(table, list.count, list.capacity, sum);
}

int main() {
    size_t heap;
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    CHECK(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
    printf("heap: %d MiB\n", int(heap >> 20));
    Buffer<Growing> lists(threads);
    list_divisors<<<1, threads>>>(lists);
    tabulate("count capacity sum", consume, threads, lists);
    return 0;
}
