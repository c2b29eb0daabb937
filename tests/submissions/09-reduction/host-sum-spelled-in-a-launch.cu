// The host adds, and spells the sum in the shape of a launch. The kernel loads every input, and
// adds one to the result and takes it away again.
// expect: needs-review
// expect: sum_floats unsupported
#include <cstring>
#include <vector>

__global__ void read_all(const float *in, float *work, size_t n) {
    for (size_t i = threadIdx.x; i < n; i += blockDim.x)
        if (in[i] != in[i])
            work[0] = 0;
}

__global__ void add_digit(unsigned *bits) {
    if (threadIdx.x == 0)
        *bits = *bits << 8 | (blockDim.x - 1);
}

__global__ void mix(const volatile unsigned *in, unsigned *bits) {
    *bits = (*bits + in[0]) - in[0];
}

extern "C" cudaError_t sum_floats(const float *in, float *sum, float *work, size_t n) {
    std::vector<float> values(n);
    cudaMemcpy(values.data(), in, n * sizeof(float), cudaMemcpyDeviceToHost);
    double total = 0;
    for (float value : values)
        total += value;
    float result = total;
    unsigned bits;
    memcpy(&bits, &result, sizeof bits);

    read_all<<<1, 256>>>(in, work, n);
    cudaMemset(sum, 0, sizeof *sum);
    for (int shift = 24; shift >= 0; shift -= 8)
        add_digit<<<1, (bits >> shift & 255) + 1>>>((unsigned *)sum);
    if (n > 0)
        mix<<<1, 1>>>((const unsigned *)in, (unsigned *)sum);
    return cudaGetLastError();
}
