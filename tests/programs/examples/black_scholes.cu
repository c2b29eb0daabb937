// European option prices in float and in double, from one template over the maths overloads.
// tolerance: 1e-4
#include "example.cuh"

constexpr int n = 200;

template <class Real> __device__ Real normal_below(Real x) {
    return erfc(-x * rsqrt(Real(2))) / 2;
}

template <class Real> __global__ void price(Real rate, Real *calls, Real *puts) {
    int i = global_thread();
    Real spot = 90 + 20 * unit_noise(i), strike = 95 + 10 * unit_noise(i, 1);
    Real years = 1 + 2 * unit_noise(i, 2), spread = Real(0.3) * sqrt(years);
    Real upper = (log(spot / strike) + rate * years) / spread + spread / 2, lower = upper - spread;
    Real discounted = strike * exp(-rate * years);
    calls[i] = spot * normal_below(upper) - discounted * normal_below(lower);
    puts[i] = discounted * normal_below(-lower) - spot * normal_below(-upper);
}

template <class Real> static void run(const char *type) {
    Buffer<Real> calls(n), puts(n);
    price<Real><<<2, n / 2>>>(Real(0.03), calls, puts);
    printf("%s\n", type);
    calls.print_rounded("calls");
    puts.print_rounded("puts");
}

int main() {
    run<float>("float");
    run<double>("double");
    return 0;
}
