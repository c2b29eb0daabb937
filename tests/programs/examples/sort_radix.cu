// A stable radix sort in one block, splitting on a bit at a time with ballots and counts.
#include "example.cuh"

constexpr int n = 256, warps = n / 32;

__global__ void sort_bits(uint16_t *keys, int first_bit, int end_bit) {
    __shared__ uint16_t moved[n];
    __shared__ int ones_in[warps];
    int t = threadIdx.x;
    uint16_t key = keys[t];
    for (int bit = first_bit; bit < end_bit; bit++) {
        bool one = key >> bit & 1;
        unsigned ones = __ballot_sync(whole_warp, one);
        if (t % 32 == 0)
            ones_in[t / 32] = __popc(ones);
        int zeros = __syncthreads_count(!one); // also publishes the warps' counts
        int ones_before = __popc(ones & ((1u << t % 32) - 1));
        for (int w = 0; w < t / 32; w++)
            ones_before += ones_in[w];
        moved[one ? zeros + ones_before : t - ones_before] = key;
        __syncthreads(); // every key has moved
        key = moved[t];
    }

    keys[t] = key;
}

int main() {
    Buffer<uint16_t> keys(n, [](int i) { return uint16_t(noise(i)); });
    for (int bit = 0; bit < 16; bit += 4) {
        sort_bits<<<1, n>>>(keys, bit, bit + 4);
        printf("by %d bits ", bit + 4);
        keys.print("keys");
    }

    return 0;
}
