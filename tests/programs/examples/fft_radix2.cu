// A radix-2 FFT in shared memory that finds the tones of a signal, and its inverse.
// tolerance: 1e-5
#include "example.cuh"

constexpr int log_n = 7, n = 1 << log_n;

__global__ void transform(float2 *signal, float sign, float scale) {
    __shared__ float2 work[n];
    int t = threadIdx.x;
    for (int i = t; i < n; i += n / 2)
        work[__brev(i) >> (32 - log_n)] = signal[i];
    for (int span = 1; span < n; span *= 2) {
        __syncthreads(); // the shorter transforms are complete
        int k = t % span, low = t / span * 2 * span + k;
        float sine, cosine;
        sincospif(sign * k / span, &sine, &cosine);
        float2 a = work[low], b = work[low + span];
        float2 turned = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
        work[low] = {a.x + turned.x, a.y + turned.y};
        work[low + span] = {a.x - turned.x, a.y - turned.y};
    }

    __syncthreads(); // the last stage is complete
    for (int i = t; i < n; i += n / 2)
        signal[i] = {work[i].x * scale, work[i].y * scale};
}

int main() {
    Buffer<float2> signal(
        n, [](int i) { return make_float2(3 + (i / 8 % 2 ? 1 : -1) + unit_noise(i) / 4, 0); });
    transform<<<1, n / 2>>>(signal, -1, 1);
    signal.read();
    for (int k = 0; k < n / 2; k++)
        if (float size = hypotf(signal.host[k].x, signal.host[k].y); size > 10)
            printf("bin %d: %.7g\n", k, size);
    transform<<<1, n / 2>>>(signal, 1, 1.0f / n);
    signal.read();
    printf("restored: %.7g %.7g\n", signal.host[0].x, signal.host[77].x);
    return 0;
}
