// Life on a torus with a row in each 32-bit word, counting neighbours with bitwise adders.
#include "example.cuh"

constexpr int rows = 32;

__global__ void evolve(unsigned *board, int generations, int *population) {
    int y = threadIdx.x;
    unsigned row = board[y];
    for (int g = 0; g < generations; g++) {
        unsigned ones = 0, twos = 0, crowded = 0;
        for (int dy = -1; dy <= 1; dy++) {
            unsigned line = __shfl_sync(whole_warp, row, (y + dy + rows) % rows);
            for (int dx = -1; dx <= 1; dx++) {
                unsigned alive = dx || dy ? __funnelshift_l(line, line, dx) : 0;
                crowded |= twos & ones & alive;
                twos ^= ones & alive;
                ones ^= alive;
            }
        }

        row = twos & ~crowded & (ones | row);
    }

    board[y] = row;
    atomicAdd(population, __popc(row));
}

int main() {
    Buffer<unsigned> board(rows, [](int y) { return noise(y) & noise(y, 1); });
    for (int generation = 10; generation <= 60; generation += 10) {
        Buffer<int> population(1);
        evolve<<<1, rows>>>(board, 10, population);
        printf("generation %d has %d, ", generation, *population.read());
        board.print("board");
    }

    return 0;
}
