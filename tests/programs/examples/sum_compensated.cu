// Plain, Kahan and double sums of the same floats, whose rounding errors are reproducible.
#include "example.cuh"

constexpr int threads = 32, n = 9000;

__global__ void sums(const float *in, float *plain, float *kahan, double *wide) {
    float naive = 0, sum = 0, lost = 0;
    double precise = 0;
    for (int i = threadIdx.x; i < n; i += threads) {
        naive += in[i];
        precise += in[i];
        float term = in[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }

    plain[threadIdx.x] = naive;
    kahan[threadIdx.x] = sum;
    wide[threadIdx.x] = precise;
}

int main() {
    Buffer<float> in(n, [](int i) { return ldexpf(unit_noise(i), noise(i, 1) % 20); });
    Buffer<float> plain(threads), kahan(threads);
    Buffer<double> wide(threads);
    sums<<<1, threads>>>(in, plain, kahan, wide);
    plain.print("plain");
    kahan.print("Kahan");
    wide.print("double");
    return 0;
}
