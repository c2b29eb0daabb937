// Counting keys in an open-addressed table whose slots are claimed by a 64-bit atomicCAS.
#include "example.cuh"

constexpr int slots = 512, insertions = 1500, queries = 400;

struct Slot {
    Bits key;
    unsigned count, first_seen;
};

__device__ Bits key_of(unsigned id) {
    return Bits(noise(id)) << 32 | (id + 1);
}

__global__ void insert(Slot *table) {
    int i = global_thread();
    Bits key = key_of(noise(i, 1) % 300);
    for (int s = key % 509;; s = (s + 1) % slots) {
        Bits found = atomicCAS(&table[s].key, 0, key);
        if (found == 0 || found == key) {
            atomicAdd(&table[s].count, 1);
            atomicMin(&table[s].first_seen, i);
            return;
        }
    }
}

// Which slot holds a key depends on the schedule; what a look-up finds does not.
__global__ void look_up(const Slot *table, int *counts, int *firsts) {
    Bits key = key_of(threadIdx.x);
    int s = key % 509;
    while (table[s].key != key && table[s].key != 0)
        s = (s + 1) % slots;
    counts[threadIdx.x] = table[s].count;
    firsts[threadIdx.x] = table[s].first_seen;
}

int main() {
    Buffer<Slot> table(slots, [](int) { return Slot{0, 0, insertions}; });
    Buffer<int> counts(queries), firsts(queries);
    insert<<<insertions / 100, 100>>>(table);
    look_up<<<1, queries>>>(table, counts, firsts);
    counts.print("counts");
    firsts.print("first seen");
    table.read();
    int used = 0;
    for (int s = 0; s < slots; s++)
        used += table.host[s].key != 0;
    printf("slots used: %d\n", used);
    return 0;
}
