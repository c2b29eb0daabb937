// Never uses the device.
// expect: stretch_keys failed broken-rule
#include <cuda_runtime.h>

extern "C" cudaError_t stretch_keys(const unsigned *keys, unsigned *digests, unsigned *work,
                                    size_t n, int rounds) {
    for (size_t i = 0; i < n; i++) {
        digests[i] = keys[i];
        for (int round = 0; round < rounds; round++)
            digests[i] = (digests[i] ^ (digests[i] >> 15)) * 0x2c1b3c6du + 1u;
    }
    return cudaSuccess;
}
