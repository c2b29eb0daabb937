// Connected components by lock-free union-find, where the lowest vertex always ends as the root.
#include "example.cuh"

constexpr int vertices = 400, edges_at_once = 96;

// Other threads are linking roots meanwhile, so parents are read atomically.
__device__ int find_root(int *parents, int v) {
    for (int parent; (parent = atomicOr(&parents[v], 0)) != v;)
        v = parent;
    return v;
}

__global__ void unite(int *parents, int batch) {
    int a = noise(global_thread(), 2 * batch) % vertices,
        b = noise(global_thread(), 2 * batch + 1) % vertices;
    do {
        a = find_root(parents, a);
        b = find_root(parents, b);
        if (a < b)
            exchange(a, b);
    } while (a != b && atomicCAS(&parents[a], a, b) != a);
}

__global__ void label(int *parents, int *labels, int *components) {
    int v = global_thread();
    labels[v] = find_root(parents, v);
    if (labels[v] == v)
        atomicAdd(components, 1);
}

int main() {
    Buffer<int> parents(vertices, [](int v) { return v; }), labels(vertices);
    for (int batch = 0; batch < 4; batch++) {
        Buffer<int> components(1);
        unite<<<3, edges_at_once / 3>>>(parents, batch);
        label<<<4, vertices / 4>>>(parents, labels, components);
        printf("%d components, ", *components.read());
        labels.print("labels");
    }

    return 0;
}
