// Powers of a matrix, each thread holding a 4 by 4 patch in registers and moving float4s.
#include "example.cuh"

constexpr int n = 32, patch = 4;

__global__ void __launch_bounds__(64)
    multiply(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c) {
    int top = threadIdx.y * patch, left = threadIdx.x * patch;
    float sums[patch][patch] = {};
    for (int k = 0; k < n; k++) {
        float4 loaded = *reinterpret_cast<const float4 *>(&b[k * n + left]);
        float across[patch] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
        for (int r = 0; r < patch; r++)
            for (int s = 0; s < patch; s++)
                sums[r][s] = fmaf(a[(top + r) * n + k], across[s], sums[r][s]);
    }

    for (int r = 0; r < patch; r++)
        *reinterpret_cast<float4 *>(&c[(top + r) * n + left]) =
            make_float4(sums[r][0], sums[r][1], sums[r][2], sums[r][3]);
}

int main() {
    Buffer<float> first(n * n, [](int i) { return unit_noise(i) - 0.5f; }), second(n * n);
    Buffer<float> *from = &first, *to = &second;
    for (int power = 2; power <= 8; power *= 2) {
        multiply<<<1, dim3(n / patch, n / patch)>>>(*from, *from, *to);
        printf("power %d ", power);
        to->print("matrix");
        exchange(from, to);
    }

    return 0;
}
