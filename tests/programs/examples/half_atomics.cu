// Atomic sums of half and half2 in global and shared memory, and a maximum by 16-bit CAS.
#include <cuda_fp16.h>

#include "example.cuh"

constexpr int bins = 7;

// Every partial sum is a small multiple of a quarter, so the order of adding cannot matter.
__global__ void scatter(__half *singles, __half2 *pairs, unsigned short *peaks) {
    __shared__ __half local[bins];
    int t = threadIdx.x, bin = noise(global_thread()) % bins;
    float weight = noise(global_thread(), 1) % 12 * 0.25f;
    if (t < bins)
        local[t] = __float2half(0);
    __syncthreads(); // the bins are clear
    atomicAdd(&local[bin], __float2half(weight));
    atomicAdd(&pairs[bin], __floats2half2_rn(1, -weight));
    __syncthreads(); // the block's sums are final
    if (t >= bins)
        return;
    atomicAdd(&singles[t], local[t]);
    for (unsigned short seen = 0, expected; __ushort_as_half(seen) < local[t];) {
        expected = seen;
        seen = atomicCAS(&peaks[t], expected, __half_as_ushort(local[t]));
        if (seen == expected)
            break;
    }
}

int main() {
    Buffer<__half> singles(bins);
    Buffer<__half2> pairs(bins);
    Buffer<unsigned short> peaks(bins + 1); // the CAS may touch the whole word around its target
    scatter<<<4, 96>>>(singles, pairs, peaks);
    singles.read();
    pairs.read();
    peaks.read();
    for (int b = 0; b < bins; b++)
        printf("bin %d: sum %g, pair %g %g, peak %04x\n", b, __half2float(singles.host[b]),
               __low2float(pairs.host[b]), __high2float(pairs.host[b]), peaks.host[b]);
    return 0;
}
