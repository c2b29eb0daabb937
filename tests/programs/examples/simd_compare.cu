// SIMD comparisons as masks and as flags, and their use to put text in capitals.
#include "example.cuh"

__global__ void comparisons(Bits *table) {
    // The operands share some bytes, so equality is common.
    unsigned a = noise(threadIdx.x),
             b = __byte_perm(a, noise(threadIdx.x, 1), 0x3210 | (noise(threadIdx.x, 2) & 0x4444));
    store_column(table, __vcmpeq4(a, b), __vcmpne4(a, b), __vcmpgts4(a, b), __vcmpleu4(a, b),
                 __vcmplts4(a, b), __vseteq4(a, b), __vsetges4(a, b), __vsetltu4(a, b),
                 __vcmpeq2(a, b), __vcmpges2(a, b), __vcmpgtu2(a, b), __vsetne2(a, b),
                 __vsetles2(a, b), __vsetgeu2(a, b));
}

__global__ void capitalise(unsigned *words) {
    constexpr unsigned each_byte = 0x01010101;
    unsigned word = words[threadIdx.x];
    unsigned lower = __vcmpgeu4(word, 'a' * each_byte) & __vcmpleu4(word, 'z' * each_byte);
    words[threadIdx.x] = __vsub4(word, lower & ('a' - 'A') * each_byte);
}

int main() {
    tabulate(
        "eq4 ne4 gts4 leu4 lts4 set_eq4 set_ges4 set_ltu4 eq2 ges2 gtu2 set_ne2 set_les2 set_geu2",
        comparisons, 256);
    Buffer<unsigned> words(10);
    strcpy((char *)words.host, "Four bytes {a to z} at a time, 32 bits");
    words.write();
    capitalise<<<1, words.count>>>(words);
    printf("%s\n", (const char *)words.read());
    return 0;
}
