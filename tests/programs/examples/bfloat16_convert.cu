// Conversions of bfloat16 in each rounding mode, and a layer that stores it and sums in float.
#include <cuda_bf16.h>

#include "example.cuh"

constexpr int outputs = 40, inputs = 24;

__global__ void conversions(Bits *table) {
    int t = threadIdx.x;
    float x = ldexpf(unit_noise(t) - 0.5f, 2 * t - 130);
    __nv_bfloat16 b = __float2bfloat16((t - 60) * 0.75f);
    store_column(table, __float2bfloat16_rn(x), __float2bfloat16_rz(x), __float2bfloat16_rd(x),
                 __float2bfloat16_ru(x), __double2bfloat16(x * 1.1), __int2bfloat16_rn(noise(t)),
                 __ull2bfloat16_rz(Bits(noise(t)) << 20), __bfloat162int_rn(b), __bfloat162ll_rd(b),
                 __bfloat162float(b), hfloor(b), hrint(b));
}

__global__ void layer(Bits *table, const __nv_bfloat162 *weights, const __nv_bfloat162 *x) {
    float sum = 0;
    for (int k = 0; k < inputs; k++) {
        float2 w = __bfloat1622float2(weights[threadIdx.x * inputs + k]),
               v = __bfloat1622float2(x[k]);
        sum = fmaf(w.x, v.x, fmaf(w.y, v.y, sum));
    }

    store_column(table, sum, __float2bfloat16(fmaxf(sum, 0)));
}

int main() {
    tabulate("rn rz rd ru double int ull to_int to_ll to_float floor rint", conversions, 128);
    auto pair = [](int i) {
        return __floats2bfloat162_rn(unit_noise(i) - 0.5f, unit_noise(i, 1) - 0.5f);
    };
    Buffer<__nv_bfloat162> weights(outputs * inputs, pair), x(inputs, pair);
    tabulate("sums activations", layer, outputs, weights, x);
    return 0;
}
