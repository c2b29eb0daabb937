// Initialised device, constant and managed variables that point at each other, and symbol calls.
#include "example.cuh"

struct Node {
    const char *name;
    int *value;
    const Node *next;
};

__device__ int counters[4] = {10, 20, 30, 40};
__device__ int lone = -7;
__constant__ Node last = {"constant", &counters[3], nullptr};
__device__ Node middle = {"device", &lone, &last};
__constant__ Node first = {"first", counters + 1, &middle};
__managed__ int visits = 100;
__device__ int *favourite = &counters[2];

__global__ void walk() {
    static int walks = 0;
    walks++;
    for (const Node *node = &first; node; node = node->next) {
        *node->value += walks;
        printf("walk %d: %s holds %d\n", walks, node->name, *node->value);
        visits++;
    }

    *favourite *= 2;
}

int main() {
    walk<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize());
    visits *= 2;
    int replacement = 500, values[4], *address;
    size_t size;
    CHECK(cudaMemcpyToSymbol(counters, &replacement, sizeof(int), 3 * sizeof(int)));
    CHECK(cudaGetSymbolAddress((void **)&address, counters));
    CHECK(cudaGetSymbolSize(&size, counters));
    CHECK(cudaMemset(address + 1, 0, sizeof(int)));
    walk<<<1, 1>>>();
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaMemcpyFromSymbol(values, counters, size));
    printf("counters: %d %d %d %d\n", values[0], values[1], values[2], values[3]);
    int *chosen;
    CHECK(cudaMemcpyFromSymbol(&chosen, favourite, sizeof chosen));
    printf("visits %d, favourite is counter %d\n", visits, int(chosen - address));
    return 0;
}
