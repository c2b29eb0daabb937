// The rarer double functions, and trigonometry of arguments that need the slow reduction.
// tolerance: 1e-6
#include "example.cuh"

__global__ void bessel(double *table) {
    double x = 0.3 + threadIdx.x * 0.75;
    store_column(table, j0(x), j1(x), jn(4, x), y0(x), y1(x), yn(3, x), cyl_bessel_i0(x),
                 cyl_bessel_i1(x));
}

__global__ void statistics(double *table) {
    double p = (threadIdx.x + 0.25) / 32;
    store_column(table, erfinv(p), erfcinv(p * 1e-9), erfcx(40 * p - 3), normcdf(-20 * p),
                 normcdfinv(p), tgamma(20 * p - 4), lgamma(100 * p));
}

__global__ void extremes(double *table) {
    double x = 1.25 + threadIdx.x, huge = ldexp(x, 200), sine, cosine;
    sincos(huge, &sine, &cosine);
    store_column(table, sine, cosine, tan(huge), cospi(x / 7), expm1(1e-12 * x), log1p(1e-12 * x),
                 pow(-x, 31.0), rhypot(huge, 1e60), rcbrt(huge));
}

int main() {
    tabulate("j0 j1 jn y0 y1 yn i0 i1", bessel, 32);
    tabulate("erfinv erfcinv erfcx normcdf normcdfinv tgamma lgamma", statistics, 32);
    tabulate("sin cos tan cospi expm1 log1p pow rhypot rcbrt", extremes, 32);
    return 0;
}
