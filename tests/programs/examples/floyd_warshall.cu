// All shortest paths, one launch for each intermediate vertex, with infinity for no edge.
#include "example.cuh"

constexpr int n = 24;

// Row k and column k never improve in step k, so nobody writes what another thread reads.
__global__ void relax(float *lengths, signed char *via, int k) {
    int to = global_thread(), from = blockIdx.y * blockDim.y + threadIdx.y;
    float through = lengths[from * n + k] + lengths[k * n + to];
    if (through < lengths[from * n + to]) {
        lengths[from * n + to] = through;
        via[from * n + to] = k;
    }
}

int main() {
    Buffer<float> lengths(n * n, [](int i) {
        return i / n == i % n ? 0 : noise(i) % 9 ? INFINITY : 1 + unit_noise(i, 1);
    });
    Buffer<signed char> via(n * n, [](int) { return -1; });
    for (int k = 0; k < n; k++)
        relax<<<dim3(2, 3), dim3(12, 8)>>>(lengths, via, k);
    lengths.print("lengths");
    via.print("via");
    int unreachable = 0;
    float diameter = 0;
    for (int i = 0; i < n * n; i++)
        if (isinf(lengths.host[i]))
            unreachable++;
        else
            diameter = fmaxf(diameter, lengths.host[i]);
    printf("%d pairs unreachable, diameter %.9g\n", unreachable, diameter);
    return 0;
}
