// Library functions that take floats apart, whose results are exact, subnormals included.
#include "example.cuh"

__global__ void floats(Bits *table) {
    int t = threadIdx.x, exponent, quotient;
    float x = ldexpf(unit_noise(t) - 0.5f, t % 24), tiny = scalbnf(x, -140), whole;
    float mantissa = frexpf(tiny, &exponent), fraction = modff(x, &whole);
    float rest = remquof(x, 0.75f, &quotient);
    // remquo promises only the low three bits of the quotient.
    store_column(table, tiny, mantissa, exponent, fraction, whole, rest, quotient % 8,
                 fmodf(x, 0.3f), nextafterf(tiny, 1), ilogbf(x), fdimf(x, 2), copysignf(t, x));
}

__global__ void doubles(Bits *table) {
    int t = threadIdx.x, exponent;
    double x = ldexp(double(int(noise(t))), t - 40), tiny = scalbn(x, -1060);
    double mantissa = frexp(tiny, &exponent), overflowed = scalbn(x, 1000);
    store_column(table, tiny, mantissa, exponent, remainder(x, 0.7), fmod(x, 1e-3),
                 nextafter(x, 0.0), logb(x), nearbyint(x), round(x), bool(isinf(overflowed)),
                 bool(signbit(x)));
}

int main() {
    tabulate("scalbnf frexpf exponent modff whole remquof quotient fmodf nextafterf ilogbf fdimf "
             "copysignf",
             floats, 64);
    tabulate("scalbn frexp exponent remainder fmod nextafter logb nearbyint round isinf signbit",
             doubles, 64);
    return 0;
}
