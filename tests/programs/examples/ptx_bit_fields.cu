// Inline PTX for lane masks, bit fields, three-input logic, byte permutes and a local predicate.
#include "example.cuh"

__global__ void lanes(Bits *table) {
    unsigned lane, below, up_to, self, above;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    asm("mov.u32 %0, %%lanemask_le;" : "=r"(up_to));
    asm("mov.u32 %0, %%lanemask_eq;" : "=r"(self));
    asm("mov.u32 %0, %%lanemask_gt;" : "=r"(above));
    store_column(table, lane, below, up_to, self, above);
}

__global__ void fields(Bits *table) {
    unsigned t = threadIdx.x, a = noise(t), b = noise(t, 1), c = noise(t, 2), r[7];
    asm("bfe.u32 %0, %1, %2, %3;" : "=r"(r[0]) : "r"(a), "r"(t % 32), "r"(b % 20));
    asm("bfe.s32 %0, %1, %2, %3;" : "=r"(r[1]) : "r"(a), "r"(t % 32), "r"(b % 20));
    asm("bfi.b32 %0, %1, %2, %3, 9;" : "=r"(r[2]) : "r"(a), "r"(b), "r"(t % 32));
    asm("bfind.s32 %0, %1;" : "=r"(r[3]) : "r"(int(a) >> t % 32));
    asm("lop3.b32 %0, %1, %2, %3, 0xe8;" : "=r"(r[4]) : "r"(a), "r"(b), "r"(c));
    asm("lop3.b32 %0, %1, %2, %3, 0xca;" : "=r"(r[5]) : "r"(a), "r"(b), "r"(c));
    asm("{ .reg .pred p; setp.lt.u32 p, %1, %2; mov.u32 %0, %1; @p sub.u32 %0, %2, %1; }"
        : "=&r"(r[6])
        : "r"(a), "r"(b));
    store_column(table, r[0], r[1], r[2], r[3], r[4], r[5], r[6]);
}

__global__ void permutes(Bits *table) {
    unsigned a = noise(threadIdx.x), b = noise(threadIdx.x, 1), c = noise(threadIdx.x, 2), r[7];
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(r[0]) : "r"(a), "r"(b), "r"(c));
    asm("prmt.b32.f4e %0, %1, %2, %3;" : "=r"(r[1]) : "r"(a), "r"(b), "r"(c));
    asm("prmt.b32.b4e %0, %1, %2, %3;" : "=r"(r[2]) : "r"(a), "r"(b), "r"(c));
    asm("prmt.b32.rc8 %0, %1, %2, %3;" : "=r"(r[3]) : "r"(a), "r"(b), "r"(c));
    asm("prmt.b32.ecl %0, %1, %2, %3;" : "=r"(r[4]) : "r"(a), "r"(b), "r"(c));
    asm("prmt.b32.ecr %0, %1, %2, %3;" : "=r"(r[5]) : "r"(a), "r"(b), "r"(c));
    asm("prmt.b32.rc16 %0, %1, %2, %3;" : "=r"(r[6]) : "r"(a), "r"(b), "r"(c));
    store_column(table, r[0], r[1], r[2], r[3], r[4], r[5], r[6]);
}

int main() {
    tabulate("laneid lt le eq gt", lanes, 48);
    tabulate("bfe bfe_signed bfi bfind majority choose predicated", fields, 128);
    tabulate("prmt f4e b4e rc8 ecl ecr rc16", permutes, 128);
    return 0;
}
