// Each form of dp4a and dp2a, and a quantised matrix product built on dp4a.
#include "example.cuh"

constexpr int n = 12, depth = 10;

__global__ void forms(Bits *table) {
    unsigned a = noise(threadIdx.x), b = noise(threadIdx.x, 1), c = threadIdx.x;
    store_column(table, __dp4a(a, b, c), __dp4a(int(a), int(b), -int(c)), __dp2a_lo(a, b, c),
                 __dp2a_hi(a, b, c), __dp2a_lo(int(a), int(b), int(c)),
                 __dp2a_hi(make_short2(a, a >> 16), make_char4(1, -2, b, b >> 8), 5));
}

__global__ void multiply(const char4 *a, const char4 *b, int8_t *c) {
    int sum = 0;
    for (int k = 0; k < depth; k++)
        sum = __dp4a(a[threadIdx.y * depth + k], b[threadIdx.x * depth + k], sum);
    c[threadIdx.y * n + threadIdx.x] = max(-128, min(127, (sum + 256) >> 9));
}

int main() {
    tabulate("dp4a_unsigned dp4a_signed dp2a_lo dp2a_hi dp2a_lo_signed dp2a_hi_vectors", forms,
             128);
    auto four = [](unsigned r) { return make_char4(r, r >> 8, r >> 16, r >> 24); };
    Buffer<char4> a(n * depth, [&](int i) { return four(noise(i, 2)); });
    Buffer<char4> b(n * depth, [&](int i) { return four(noise(i, 3)); });
    Buffer<int8_t> c(n * n);
    multiply<<<1, dim3(n, n)>>>(a, b, c);
    c.print("product");
    return 0;
}
