// The position of each row's maximum, by shuffling value and index pairs, ties to the left.
#include "example.cuh"

constexpr int rows = 6, columns = 333;

struct Best {
    float value;
    int index;
};

__device__ Best better(Best a, Best b) {
    return b.value > a.value || (b.value == a.value && b.index < a.index) ? b : a;
}

__device__ Best warp_best(Best mine) {
    for (int step = 16; step > 0; step /= 2)
        mine = better(mine, {__shfl_down_sync(whole_warp, mine.value, step),
                             __shfl_down_sync(whole_warp, mine.index, step)});
    return mine;
}

__global__ void argmax(const float *in, Best *out) {
    __shared__ Best of_warp[32];
    const Best none = {-INFINITY, columns};
    Best mine = none;
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        mine = better(mine, {in[blockIdx.x * columns + c], c});
    mine = warp_best(mine);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = mine;
    __syncthreads(); // every warp has reported
    if (threadIdx.x < 32)
        mine = warp_best(threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : none);
    if (threadIdx.x == 0)
        out[blockIdx.x] = mine;
}

int main() {
    Buffer<float> in(rows * columns, [](int i) { return noise(i) % 150 * 0.25f - 40; });
    Buffer<Best> out(rows);
    argmax<<<rows, 96>>>(in, out);
    out.read();
    for (int r = 0; r < rows; r++)
        printf("row %d: %g at %d\n", r, out.host[r].value, out.host[r].index);
    return 0;
}
