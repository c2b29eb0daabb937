// 128-bit products, quotients, shifts and conversions, and a Fermat test built on them.
#include "example.cuh"

using Wide = unsigned __int128;

__device__ Bits fold(Wide x) {
    return Bits(x >> 64) * 31 + Bits(x);
}

__device__ Bits power_mod(Bits base, Bits exponent, Bits modulus) {
    Bits result = 1;
    for (; exponent; exponent /= 2, base = Wide(base) * base % modulus)
        if (exponent & 1)
            result = Wide(result) * base % modulus;
    return result;
}

__global__ void operations(Bits *table) {
    int t = threadIdx.x;
    Bits a = Bits(noise(t)) << 32 | noise(t, 1), b = Bits(noise(t, 2)) << 31 | 1;
    Wide product = Wide(a) * b;
    __int128 negative = -__int128(product);
    store_column(table, fold(product), fold(product * product), fold(product + ~Wide(a)),
                 fold(product / (a >> t | 1)), fold(negative / 1000003),
                 fold(negative % __int128(b + 2)), fold(product << 4 * t), fold(negative >> 4 * t),
                 product < Wide(b) << 63, double(negative), float(product),
                 fold(Wide(double(a) * 4096)));
}

__global__ void fermat(Bits *table) {
    Bits candidate = (1ull << 61) - 1 + 2 * threadIdx.x;
    store_column(table, power_mod(3, candidate - 1, candidate));
}

int main() {
    tabulate("product square sum quotient signed_quotient signed_remainder left right less "
             "to_double to_float from_double",
             operations, 32);
    tabulate("fermat", fermat, 3);
    return 0;
}
