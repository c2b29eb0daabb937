// SHA-256 of "abc" and of 127 neighbouring messages, with a search for the smallest hash.
#include "example.cuh"

constexpr int messages = 128;

__constant__ unsigned round_keys[64], initial[8];

__device__ unsigned rotate(unsigned x, int by) {
    return x >> by | x << (32 - by);
}

__global__ void hash_messages(unsigned *hashes, Bits *smallest) {
    unsigned id = global_thread(), w[16] = {0x61626380 + (id << 8)}, v[8];
    w[15] = 24; // the length in bits
    memcpy(v, initial, sizeof v);
    for (int r = 0; r < 64; r++) {
        if (r >= 16) {
            unsigned a = w[(r + 1) % 16], b = w[(r + 14) % 16];
            w[r % 16] += (rotate(a, 7) ^ rotate(a, 18) ^ a >> 3) + w[(r + 9) % 16] +
                         (rotate(b, 17) ^ rotate(b, 19) ^ b >> 10);
        }

        unsigned first = v[7] + (rotate(v[4], 6) ^ rotate(v[4], 11) ^ rotate(v[4], 25)) +
                         ((v[4] & v[5]) | (~v[4] & v[6])) + round_keys[r] + w[r % 16];
        unsigned second = (rotate(v[0], 2) ^ rotate(v[0], 13) ^ rotate(v[0], 22)) +
                          ((v[0] & v[1]) | (v[2] & (v[0] | v[1])));
        for (int i = 7; i > 0; i--)
            v[i] = v[i - 1];
        v[4] += first;
        v[0] = first + second;
    }

    for (int i = 0; i < 8; i++)
        hashes[id * 8 + i] = v[i] + initial[i];
    atomicMin(smallest, Bits(v[0] + initial[0]) << 32 | id);
}

int main() {
    // The constants are the fractional bits of the roots of the first primes.
    unsigned cube_roots[64], square_roots[64];
    for (int p = 2, found = 0; found < 64; p++) {
        int divisor = 2;
        while (p % divisor)
            divisor++;
        if (divisor < p)
            continue;
        cube_roots[found] = unsigned(ldexp(fmod(cbrt(double(p)), 1.0), 32));
        square_roots[found++] = unsigned(ldexp(fmod(sqrt(double(p)), 1.0), 32));
    }

    CHECK(cudaMemcpyToSymbol(round_keys, cube_roots, sizeof round_keys));
    CHECK(cudaMemcpyToSymbol(initial, square_roots, sizeof initial));
    Buffer<unsigned> hashes(messages * 8);
    Buffer<Bits> smallest(1, [](int) { return ~0ull; });
    hash_messages<<<2, messages / 2>>>(hashes, smallest);
    hashes.print("all");
    printf("abc: ");
    for (int i = 0; i < 8; i++)
        printf("%08x", hashes.host[i]);
    printf("\nsmallest, and its message: %016llx\n", *smallest.read());
    return 0;
}
