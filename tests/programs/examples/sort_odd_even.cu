// An odd-even transposition sort that stops when a barrier reports that nothing moved.
#include "example.cuh"

constexpr int n = 75, lists = 4;

__global__ void sort_lists(long long *values, int *rounds) {
    long long *list = values + blockIdx.x * n;
    int taken = 0, any_moved;
    do {
        any_moved = 0;
        for (int phase = 0; phase < 2; phase++) {
            int i = 2 * threadIdx.x + phase;
            bool moved = i + 1 < n && list[i] > list[i + 1];
            if (moved)
                exchange(list[i], list[i + 1]);
            any_moved |= __syncthreads_or(moved); // the next phase pairs them differently
        }

        taken++;
    } while (any_moved);
    if (threadIdx.x == 0)
        rounds[blockIdx.x] = taken;
}

int main() {
    // Each list starts further from sorted than the one before.
    Buffer<long long> values(lists * n, [](int i) {
        return (i % n - 30LL + noise(i) % (1 + i / n * 25)) * 5000000000LL;
    });
    Buffer<int> rounds(lists);
    sort_lists<<<lists, n / 2>>>(values, rounds);
    values.read();
    rounds.read();
    for (int l = 0; l < lists; l++) {
        printf("%d rounds ", rounds.host[l]);
        print_digest("list", values.host + l * n, n);
    }

    return 0;
}
