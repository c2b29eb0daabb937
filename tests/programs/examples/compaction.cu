// Stream compaction with one atomic for each warp, sorted on the host to hide the warps' order.
#include "example.cuh"

constexpr int n = 1111;

__global__ void keep_multiples(const int *in, int divisor, int *out, int *kept) {
    int i = global_thread(), lane = i % 32;
    bool keep = i < n && in[i] % divisor == 0;
    unsigned keepers = __ballot_sync(whole_warp, keep);
    if (!keep)
        return;
    int leader = __ffs(keepers) - 1, base = 0;
    if (lane == leader)
        base = atomicAdd(kept, __popc(keepers));
    base = __shfl_sync(keepers, base, leader);
    out[base + __popc(keepers & ((1u << lane) - 1))] = in[i];
}

static int ascending(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

int main() {
    Buffer<int> in(n, [](int i) { return int(noise(i) % 20000) - 10000; }), out(n);
    for (int divisor = 1; divisor < 100; divisor = divisor * 3 + 1) {
        Buffer<int> kept(1);
        keep_multiples<<<(n + 127) / 128, 128>>>(in, divisor, out, kept);
        int count = *kept.read();
        qsort(out.read(), count, sizeof(int), ascending);
        printf("%d multiples of %d ", count, divisor);
        print_digest("kept", out.host, count);
    }

    return 0;
}
