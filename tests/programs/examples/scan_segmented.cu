// A segmented scan within each warp, with a ballot of head flags to find where segments start.
#include "example.cuh"

constexpr int n = 256;

__global__ void scan_segments(const int *in, const bool *heads, int *sums, int *ranks) {
    int i = global_thread(), lane = i % 32;
    unsigned starts = __ballot_sync(whole_warp, heads[i]) | 1;
    int start = 31 - __clz(starts & whole_warp >> (31 - lane));
    int sum = in[i];
    for (int step = 1; step < 32; step *= 2) {
        int below = __shfl_up_sync(whole_warp, sum, step);
        if (lane - step >= start)
            sum += below;
    }

    sums[i] = sum;
    ranks[i] = lane - start;
}

int main() {
    Buffer<int> in(n, [](int i) { return noise(i) % 50; }), sums(n), ranks(n);
    for (int spacing = 2; spacing <= 50; spacing *= 5) {
        Buffer<bool> heads(n, [=](int i) { return noise(i, 1) % spacing == 0; });
        scan_segments<<<n / 64, 64>>>(in, heads, sums, ranks);
        sums.print("sums");
        ranks.print("ranks");
    }

    return 0;
}
