// Labeled, binary and coalesced groups, each adding to a total once for all its members.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "example.cuh"

namespace cg = cooperative_groups;

constexpr int labels = 5, threads = 96;

__global__ void partitions(Bits *table, int *totals) {
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int label = noise(threadIdx.x) % labels, value = noise(threadIdx.x, 1) % 100;
    auto alike = cg::labeled_partition(warp, label);
    int sum = cg::reduce(alike, value, cg::plus<int>());
    if (alike.thread_rank() == 0)
        atomicAdd(&totals[label], sum);
    auto side = cg::binary_partition(warp, value < 30);
    int running = cg::inclusive_scan(side, value), first = side.shfl(value, 0);
    store_column(table, alike.size(), alike.thread_rank(), sum, running, first);
}

// Which threads coalesce is up to the hardware, but each still gets a ticket of its own.
__global__ void take_tickets(int *next, int *taken) {
    if (noise(threadIdx.x) % 3 == 0)
        return;
    auto here = cg::coalesced_threads();
    int base = here.thread_rank() == 0 ? atomicAdd(next, here.size()) : 0;
    taken[here.shfl(base, 0) + here.thread_rank()]++;
}

int main() {
    Buffer<int> totals(labels), next(1), taken(threads);
    tabulate("size rank sum running first", partitions, threads, totals);
    totals.print("totals");
    take_tickets<<<1, threads>>>(next, taken);
    taken.print("taken");
    printf("tickets: %d\n", *next.read());
    return 0;
}
