// CRC-32 of many messages, from a table that each block builds in shared memory.
#include "example.cuh"

constexpr int messages = 96, longest = 50;

__global__ void checksums(const uint8_t *bytes, const int *lengths, unsigned *out) {
    __shared__ unsigned table[256];
    for (unsigned i = threadIdx.x; i < 256; i += blockDim.x) {
        unsigned entry = i;
        for (int bit = 0; bit < 8; bit++)
            entry = entry >> 1 ^ (entry & 1 ? 0xedb88320u : 0);
        table[i] = entry;
    }

    __syncthreads(); // the table is complete
    int m = global_thread();
    unsigned crc = ~0u;
    for (int i = 0; i < lengths[m]; i++)
        crc = crc >> 8 ^ table[(crc ^ bytes[m * longest + i]) & 255];
    out[m] = ~crc;
}

int main() {
    Buffer<uint8_t> bytes(messages * longest,
                          [](int i) { return uint8_t(i < 9 ? '1' + i : noise(i)); });
    Buffer<int> lengths(messages, [](int m) { return (9 + 41 * m) % longest; });
    Buffer<unsigned> out(messages);
    checksums<<<2, messages / 2>>>(bytes, lengths, out);
    out.print("all");
    printf("123456789: %08x\n", out.host[0]);
    printf("empty: %08x\n", out.host[1]);
    return 0;
}
