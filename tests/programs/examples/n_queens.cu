// Counting placements of n queens by backtracking, with an explicit stack in local memory.
#include "example.cuh"

constexpr int largest = 8;

struct Attacks {
    unsigned columns, left, right;

    __device__ Attacks after(unsigned queen) const {
        return {columns | queen, (left | queen) << 1, (right | queen) >> 1};
    }
    __device__ unsigned safe(int n) const {
        return ~(columns | left | right) & ((1u << n) - 1);
    }
};

// The block picks the queen of the first row, and the thread that of the second.
__global__ void count_boards(int n, int *total) {
    Attacks stack[largest + 1];
    unsigned untried[largest + 1];
    stack[1] = Attacks{}.after(1u << blockIdx.x);
    untried[1] = stack[1].safe(n) & 1u << threadIdx.x;
    int found = 0;
    for (int row = 1; row > 0;) {
        if (untried[row] == 0) {
            row--;
            continue;
        }
        unsigned queen = untried[row] & -untried[row];
        untried[row] ^= queen;
        stack[row + 1] = stack[row].after(queen);
        row++;
        untried[row] = stack[row].safe(n);
        found += row == n;
    }

    atomicAdd(total, found);
}

int main() {
    for (int n = 3; n <= largest; n++) {
        Buffer<int> total(1);
        count_boards<<<n, n>>>(n, total);
        printf("%d queens: %d\n", n, *total.read());
    }

    return 0;
}
