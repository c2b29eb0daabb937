// A quadtree in which the block of a crowded square launches four blocks for its quarters.
// needs: -rdc=true
#include "example.cuh"

constexpr int n = 128, capacity = 6, levels = 6, side = 256;

__global__ void divide(const uchar2 *points, int2 corner, int level, int *squares, int *depths) {
    int size = side >> level;
    corner.x += blockIdx.x * size;
    corner.y += blockIdx.y * size;
    uchar2 p = points[threadIdx.x];
    bool inside =
        p.x >= corner.x && p.x < corner.x + size && p.y >= corner.y && p.y < corner.y + size;
    bool leaf = __syncthreads_count(inside) <= capacity || level == levels - 1;
    if (leaf && inside)
        depths[threadIdx.x] = level;
    if (threadIdx.x != 0)
        return;
    atomicAdd(&squares[level], 1);
    if (!leaf)
        divide<<<dim3(2, 2), n, 0, cudaStreamFireAndForget>>>(points, corner, level + 1, squares,
                                                              depths);
}

int main() {
    // Squaring crowds the points towards one corner.
    auto crowded = [](unsigned r) { return (r % side) * (r % side) / side; };
    Buffer<uchar2> points(
        n, [&](int i) { return make_uchar2(crowded(noise(i)), crowded(noise(i, 1))); });
    Buffer<int> squares(levels), depths(n);
    divide<<<1, n>>>(points, {0, 0}, 0, squares, depths);
    squares.read();
    for (int level = 0; level < levels; level++)
        printf("level %d: %d squares\n", level, squares.host[level]);
    depths.print("depths");
    return 0;
}
