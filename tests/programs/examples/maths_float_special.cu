// The rarer float functions: Bessel, gamma, inverse error functions and norms.
// tolerance: 1e-5
#include "example.cuh"

// Arguments stay clear of each function's zeros, where a relative tolerance means nothing.
__global__ void bessel(double *table) {
    float x = 0.1f + threadIdx.x / 64.0f;
    store_column(table, j0f(x), j1f(x), jnf(3, x + 3), y0f(x + 2), y1f(x + 3), ynf(2, x),
                 cyl_bessel_i0f(9 * x), cyl_bessel_i1f(x));
}

__global__ void statistics(double *table) {
    float p = (threadIdx.x + 0.25f) / 32;
    store_column(table, erfinvf(p), erfcinvf(p), erfcxf(20 * p), normcdff(4 * p - 2),
                 normcdfinvf(p / 4), tgammaf(9 * p), lgammaf(3 + 30 * p));
}

__global__ void geometry(double *table) {
    float x = 1.5f + threadIdx.x, sides[] = {x, 2, -3, x / 2, 5};
    store_column(table, rhypotf(x, 3), norm4df(x, 1, 2, 3), rnormf(5, sides), rcbrtf(x), asinhf(x),
                 acoshf(x), atanhf(1 / x), exp10f(x / 8), sinf(x * 1048576));
}

int main() {
    tabulate("j0 j1 jn y0 y1 yn i0 i1", bessel, 32);
    tabulate("erfinv erfcinv erfcx normcdf normcdfinv tgamma lgamma", statistics, 32);
    tabulate("rhypot norm4d rnorm rcbrt asinh acosh atanh exp10 sin_of_large", geometry, 32);
    return 0;
}
