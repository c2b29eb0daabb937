// Breadth-first search with a frontier queue, claiming each vertex by compare-and-swap.
#include "example.cuh"

constexpr int vertices = 600, degree = 3;

__global__ void expand(const int *edges, const int *frontier, int size, int *next, int *next_size,
                       int *depths, int depth) {
    if (global_thread() >= size)
        return;
    int from = frontier[global_thread()];
    for (int e = 0; e < degree; e++) {
        int to = edges[from * degree + e];
        if (atomicCAS(&depths[to], -1, depth) == -1)
            next[atomicAdd(next_size, 1)] = to;
    }
}

int main() {
    Buffer<int> edges(vertices * degree, [](int i) { return noise(i) % vertices; });
    Buffer<int> depths(vertices, [](int i) { return i == 0 ? 0 : -1; });
    Buffer<int> first(vertices), second(vertices), next_size(1);
    int *frontier = first, *next = second;
    for (int depth = 1, size = 1; size > 0; depth++) {
        CHECK(cudaMemset(next_size, 0, sizeof(int)));
        expand<<<(size + 63) / 64, 64>>>(edges, frontier, size, next, next_size, depths, depth);
        size = *next_size.read();
        printf("depth %d: %d vertices\n", depth, size);
        exchange(frontier, next);
    }

    depths.print("depths");
    return 0;
}
