// Finding duplicates and the commonest key of a warp with match, votes and barrier reductions.
#include "example.cuh"

__global__ void duplicates(Bits *table, int distinct) {
    int t = threadIdx.x, lane = t % 32, uniform;
    Bits key = Bits(noise(t) % distinct) << 40;
    unsigned peers = __match_any_sync(whole_warp, key);
    unsigned leaders = __ballot_sync(whole_warp, lane == __ffs(peers) - 1);
    // Each set of peers votes apart from the others.
    bool any_late = __any_sync(peers, lane > 27), all_early = __all_sync(peers, lane < 24);
    int most = __popc(peers);
    for (int step = 16; step > 0; step /= 2)
        most = max(most, __shfl_xor_sync(whole_warp, most, step));
    __match_all_sync(whole_warp, float(key), &uniform);
    int unique = __syncthreads_count(__popc(peers) == 1);
    bool all_uniform = __syncthreads_and(uniform);
    store_column(table, peers, leaders, any_late + 2 * all_early, most, unique, all_uniform);
}

int main() {
    const int key_counts[] = {1, 5, 40};
    for (int distinct : key_counts) {
        printf("%d keys\n", distinct);
        tabulate("peers leaders votes commonest unique uniform", duplicates, 96, distinct);
    }

    return 0;
}
