// Lloyd's k-means on integer points, gathering each cluster's sums with atomics.
#include "example.cuh"

constexpr int n = 500, clusters = 4;

__global__ void assign(const short2 *points, const int2 *centres, int *labels, int3 *sums) {
    int i = global_thread();
    if (i >= n)
        return;
    short2 p = points[i];
    int nearest = 0, least = INT32_MAX;
    for (int c = 0; c < clusters; c++) {
        int dx = p.x - centres[c].x, dy = p.y - centres[c].y;
        if (dx * dx + dy * dy < least) {
            least = dx * dx + dy * dy;
            nearest = c;
        }
    }

    labels[i] = nearest;
    atomicAdd(&sums[nearest].x, p.x);
    atomicAdd(&sums[nearest].y, p.y);
    atomicAdd(&sums[nearest].z, 1);
}

__global__ void recentre(int2 *centres, int3 *sums) {
    int3 sum = sums[threadIdx.x];
    if (sum.z > 0)
        centres[threadIdx.x] = {sum.x / sum.z, sum.y / sum.z};
    sums[threadIdx.x] = {};
}

int main() {
    Buffer<short2> points(n, [](int i) {
        return make_short2(i % 2 * 900 - int(noise(i) % 700),
                           i / 2 % 2 * 800 - int(noise(i, 1) % 600));
    });
    Buffer<int2> centres(clusters, [](int c) { return make_int2(c * 40, c % 2 * 30); });
    Buffer<int3> sums(clusters);
    Buffer<int> labels(n);
    for (int step = 0; step < 6; step++) {
        assign<<<4, 128>>>(points, centres, labels, sums);
        recentre<<<1, clusters>>>(centres, sums);
    }

    labels.print("labels");
    centres.read();
    for (int c = 0; c < clusters; c++)
        printf("centre %d: %d %d\n", c, centres.host[c].x, centres.host[c].y);
    return 0;
}
