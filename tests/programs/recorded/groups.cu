// Cooperative groups within a block.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "show.cuh"

namespace cg = cooperative_groups;

__device__ int tree_sum(cg::thread_group group, int *cells, int value) {
    int rank = group.thread_rank();
    for (int step = group.size() / 2; step > 0; step /= 2) {
        cells[rank] = value;
        group.sync();
        if (rank < step)
            value += cells[rank + step];
        group.sync();
    }
    return rank == 0 ? value : 0;
}

// Which lanes coalesce is not promised, so only the total is looked at.
__device__ void count_together(int *total) {
    cg::coalesced_group active = cg::coalesced_threads();
    if (active.thread_rank() == 0)
        atomicAdd(total, active.size());
}

__global__ void groups() {
    __shared__ int cells[128], total;
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(warp);
    int t = block.thread_rank(), v = mix(t) % 1000;
    total = 0;
    SUM(block.size() + block.group_index().x + block.thread_index().x);
    SUM(cg::this_grid().thread_rank());
    SUM(warp.meta_group_rank() * 100 + eight.meta_group_size() * 10 + eight.thread_rank());
    SUM(tree_sum(block, cells, v));
    SUM(tree_sum(cg::tiled_partition(block, 16), cells + t / 16 * 16, v));
    SUM(warp.shfl_down(v, 5));
    SUM(eight.shfl(v, 3));
    SUM(eight.shfl_xor(v * 0.5, 1));
    SUM(eight.ballot(v & 1));
    SUM(eight.any(v < 90) + 2 * eight.all(v > 90));
    SUM(eight.match_any(v % 3));
    SUM(cg::reduce(warp, v, cg::plus<int>()));
    SUM(cg::reduce(eight, v * 0.5f, cg::greater<float>()));
    SUM(cg::inclusive_scan(warp, v));
    SUM(cg::exclusive_scan(eight, v));
    SUM(cg::labeled_partition(warp, v % 3).thread_rank());
    SUM(cg::binary_partition(warp, v > 300).shfl(v, 0));
    if (v % 3)
        count_together(&total);
    cg::sync(block);
    SUM(total);
}

int main() {
    groups<<<1, 128>>>();
    finish("groups");
    return 0;
}
