// The integer intrinsics, on every pair of 16 edge values.
#include "show.cuh"

__constant__ unsigned edges[16] = {
    0,        1,          2,          31,         32,         33,         0x80,       0xffff,
    0x800000, 0x7fffffff, 0x80000000, 0xffffffff, 0x7f80ff01, 0x12345678, 0xdeadbeef, 0x8000fffe};

__global__ void intrinsics() {
    unsigned t = threadIdx.x;
    unsigned a = edges[t % 16], b = edges[t / 16], c = edges[(t * 7 + t / 16) % 16];
    unsigned long long x = (uint64_t)a << 32 | b, y = (uint64_t)c << 32 | a;
    SUM(__popc(a));
    SUM(__popcll(x));
    SUM(__clz(a));
    SUM(__clzll(x));
    SUM(__ffs(a));
    SUM(__ffsll(x));
    SUM(__brev(a));
    SUM(__brevll(x));
    SUM(__byte_perm(a, b, c));
    SUM(__byte_perm(a, b, 0x5140));
    SUM(__funnelshift_l(a, b, c));
    SUM(__funnelshift_lc(a, b, c));
    SUM(__funnelshift_r(a, b, c));
    SUM(__funnelshift_rc(a, b, c));
    SUM(__mulhi((int)a, (int)b));
    SUM(__umulhi(a, b));
    SUM(__mul64hi(x, y));
    SUM(__umul64hi(x, y));
    SUM(__mul24(a, b));
    SUM(__umul24(a, b));
    SUM(__sad(a, b, c));
    SUM(__usad(a, b, c));
    SUM(__hadd((int)a, (int)b));
    SUM(__rhadd(a, b));
    SUM(__uhadd(a, b));
    SUM(__urhadd(a, b));
    SUM(min((int)a, (int)b));
    SUM(max(a, b));
    SUM(llmin(x, y));
    SUM(ullmax(x, y));
    SUM(abs((int)a | 1));
    SUM(llabs((long long)x | 1));
    SUM(__dp4a((int)a, (int)b, (int)c));
    SUM(__dp4a(a, b, c));
    SUM((a & ~0xff0u) | (b << 4 & 0xff0));
    SUM((int)(a << 7) >> 20);
    SUM((long long)(x << 9) >> 30);
    SUM(__fns(a, b % 32, c % 5));
}

int main() {
    intrinsics<<<1, 256>>>();
    finish("intrinsics");
    return 0;
}
