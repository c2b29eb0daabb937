// Block, device and system atomics, each used so that the threads' order cannot matter.
#include "example.cuh"

struct Cells {
    int sum, least, bits, mask, swapped, handed_back;
    unsigned up, down, product;
    long long most;
    Bits parity;
    float quarters;
    double halves;
};

__global__ void in_block(Cells *all) {
    Cells &c = all[blockIdx.x];
    int t = threadIdx.x, r = noise(t);
    atomicSub_block(&c.sum, t);
    atomicMin_block(&c.least, r);
    atomicOr_block(&c.bits, 1 << t % 9 * 3);
    atomicAnd_block(&c.mask, ~(1 << t % 11));
    atomicInc_block(&c.up, 16);
    atomicDec_block(&c.down, 22);
    atomicMax_block(&c.most, r * 1000LL);
    atomicXor_block(&c.parity, Bits(r) << 20);
    atomicAdd_block(&c.quarters, 0.25f * t);
    atomicAdd_block(&c.halves, 0.5 * r);
    atomicAdd_block(&c.handed_back, atomicExch_block(&c.swapped, t));
    for (unsigned seen = 1, was; (was = atomicCAS_block(&c.product, seen, seen * (r | 1))) != seen;)
        seen = was;
}

__global__ void in_system(Cells *all) {
    Cells &c = *all;
    int t = global_thread(), r = noise(t, 1);
    atomicAdd_system(&c.sum, t);
    atomicMin_system(&c.least, r);
    atomicOr_system(&c.bits, 2 << t % 5 * 3);
    atomicAnd_system(&c.mask, ~(1 << (20 + t % 4)));
    atomicInc_system(&c.up, 16);
    atomicDec_system(&c.down, 22);
    atomicMax_system(&c.most, r * 3000LL);
    atomicXor_system(&c.parity, Bits(r));
    atomicAdd_system(&c.quarters, -0.75f);
    atomicAdd_system(&c.halves, 1.5 * t);
    atomicAdd(&c.handed_back, atomicExch_system(&c.swapped, t));
    atomicCAS_system(&c.product, 0, 5); // an odd product never matches
}

// Whichever value was exchanged in last, it and those handed back add up to the same.
static void print(const Cells &c) {
    printf("%d %d %x %x %d\n", c.sum, c.least, c.bits, c.mask, c.swapped + c.handed_back);
    printf("%u %u %x %lld %llx %.2f %.1f\n", c.up, c.down, c.product, c.most, c.parity, c.quarters,
           c.halves);
}

int main() {
    Buffer<Cells> cells(2, [](int) {
        Cells c = {};
        c.mask = -1;
        c.product = 1;
        return c;
    });
    in_block<<<2, 70>>>(cells);
    in_system<<<3, 50>>>(cells);
    print(cells.read()[0]);
    print(cells.host[1]);
    return 0;
}
