// Division, shifts and comparisons that mix the integer widths and their promotions.
#include "example.cuh"

// Divisors are never 0 or -1, and products are formed unsigned, so nothing overflows.
template <class T> __device__ Bits churn(Bits seed) {
    T a = T(seed), b = T(seed >> 23);
    T divisor = b == 0 || b == T(-1) ? T(7) : b;
    T results[] = {T(a / divisor),
                   T(a % divisor),
                   T(a / 10),
                   T(a % 7),
                   T(a >> seed % (8 * sizeof(T))),
                   T(Bits(a) * Bits(b)),
                   T(~a),
                   a < b ? a : b};
    Bits folded = 0;
    for (T result : results)
        folded = folded * 1000003 + Bits(result);
    return folded;
}

__global__ void widths(Bits *table) {
    Bits seed = Bits(noise(threadIdx.x)) << 32 | noise(threadIdx.x, 1);
    int8_t tiny = int8_t(seed);
    uint16_t narrow = uint16_t(seed >> 8);
    store_column(table, churn<int8_t>(seed), churn<uint8_t>(seed), churn<int16_t>(seed),
                 churn<uint16_t>(seed), churn<int32_t>(seed), churn<uint32_t>(seed),
                 churn<int64_t>(seed), churn<uint64_t>(seed), tiny * narrow,
                 unsigned(tiny) < narrow, int64_t(tiny) * int32_t(seed), llabs(int64_t(seed) / 2),
                 bool(seed & 0x300));
}

int main() {
    tabulate(
        "int8 uint8 int16 uint16 int32 uint32 int64 uint64 promoted compared widened llabs bool",
        widths, 200);
    return 0;
}
