// A bitonic sort of keys with payloads, one launch for each step of the network.
#include "example.cuh"

constexpr int n = 256;

__global__ void compare_pairs(float *keys, short *origins, int run, int distance) {
    int i = global_thread(), partner = i ^ distance;
    if (partner < i)
        return;
    bool ascending = (i & run) == 0;
    if ((keys[i] > keys[partner]) == ascending) {
        exchange(keys[i], keys[partner]);
        exchange(origins[i], origins[partner]);
    }
}

int main() {
    Buffer<float> keys(n, [](int i) { return unit_noise(i) - 0.5f; });
    Buffer<short> origins(n, [](int i) { return i; });
    for (int run = 2; run <= n; run *= 2)
        for (int distance = run / 2; distance > 0; distance /= 2)
            compare_pairs<<<n / 64, 64>>>(keys, origins, run, distance);
    keys.print("keys");
    origins.print("origins");
    int descents = 0;
    for (int i = 1; i < n; i++)
        descents += keys.host[i - 1] > keys.host[i];
    printf("descents: %d\n", descents);
    return 0;
}
