// Cooperative-group tiles of several sizes, with reductions and scans under several operators.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "example.cuh"

namespace cg = cooperative_groups;

struct Range {
    int low, high;
};

template <int size> __global__ void tiles(Bits *table) {
    auto tile = cg::tiled_partition<size>(cg::this_thread_block());
    int value = int(noise(threadIdx.x) % 200) - 100;
    int sum = cg::reduce(tile, value, cg::plus<int>());
    Range range = cg::reduce(tile, Range{value, value}, [](Range a, Range b) {
        return Range{min(a.low, b.low), max(a.high, b.high)};
    });
    double peak = cg::inclusive_scan(tile, value * 0.5, cg::greater<double>());
    int before = cg::exclusive_scan(tile, value);
    int last = tile.shfl(value, size - 1);
    unsigned positive = tile.ballot(value > 0);
    store_column(table, sum, range, peak, before, last, positive,
                 tile.meta_group_rank() * 100 + tile.meta_group_size());
}

int main() {
    const char *names = "sum range peak before last positive place";
    tabulate(names, tiles<4>, 96);
    tabulate(names, tiles<16>, 96);
    tabulate(names, tiles<32>, 96);
    return 0;
}
