// Transfers between accounts under spin locks that lanes of one warp contend for.
#include "example.cuh"

constexpr int accounts = 6;

__device__ void acquire(int *lock) {
    while (atomicCAS(lock, 0, 1) != 0)
        __nanosleep(10);
    __threadfence(); // see what the last holder wrote
}

__device__ void release(int *lock) {
    __threadfence(); // publish the writes before the lock opens
    atomicExch(lock, 0);
}

__global__ void transfer(int *locks, volatile int *balances, volatile int *uses) {
    int t = global_thread(), from = noise(t) % accounts, amount = noise(t, 1) % 50;
    int to = (from + 1 + noise(t, 2) % (accounts - 1)) % accounts;
    // Taking the lower lock first rules out a cycle of waits.
    acquire(&locks[min(from, to)]);
    acquire(&locks[max(from, to)]);
    balances[from] = balances[from] - amount;
    balances[to] = balances[to] + amount;
    uses[from] = uses[from] + 1;
    release(&locks[max(from, to)]);
    release(&locks[min(from, to)]);
}

int main() {
    Buffer<int> locks(accounts), balances(accounts, [](int) { return 1000; }), uses(accounts);
    transfer<<<2, 40>>>(locks, balances, uses);
    balances.read();
    uses.read();
    for (int a = 0; a < accounts; a++)
        printf("account %d: %d after paying %d times\n", a, balances.host[a], uses.host[a]);
    return 0;
}
