// Multi-word addition, subtraction and multiplication through the carry flag in inline PTX.
#include "example.cuh"

__device__ uint3 add(uint3 a, uint3 b) {
    asm("add.cc.u32 %0, %0, %3; addc.cc.u32 %1, %1, %4; addc.u32 %2, %2, %5;"
        : "+&r"(a.x), "+&r"(a.y), "+&r"(a.z)
        : "r"(b.x), "r"(b.y), "r"(b.z));
    return a;
}

__device__ uint3 subtract(uint3 a, uint3 b) {
    asm("sub.cc.u32 %0, %0, %3; subc.cc.u32 %1, %1, %4; subc.u32 %2, %2, %5;"
        : "+&r"(a.x), "+&r"(a.y), "+&r"(a.z)
        : "r"(b.x), "r"(b.y), "r"(b.z));
    return a;
}

__device__ ulonglong2 multiply_add(Bits a, Bits b, ulonglong2 sum) {
    asm("mad.lo.cc.u64 %0, %2, %3, %0; madc.hi.u64 %1, %2, %3, %1;"
        : "+&l"(sum.x), "+&l"(sum.y)
        : "l"(a), "l"(b));
    return sum;
}

__global__ void chains(Bits *table) {
    uint3 older = {0, 0, 0}, newer = {1, 0, 0};
    ulonglong2 squares = {0, 0};
    for (int i = 0; i < 100 + threadIdx.x; i++) {
        older = add(older, newer);
        exchange(older, newer);
        Bits term = Bits(noise(i)) << 28 | i;
        squares = multiply_add(term, term, squares);
    }

    uint3 negative = subtract(older, newer);
    store_column(table, older.x, older.y, older.z, negative.x, negative.y, negative.z, squares.x,
                 squares.y);
}

int main() {
    tabulate("fibonacci_low fibonacci_middle fibonacci_high difference_low difference_middle "
             "difference_high squares_low squares_high",
             chains, 32);
    return 0;
}
