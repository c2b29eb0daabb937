// The Mandelbrot set as text, with every rounding spelt out so that the escape counts are exact.
#include "example.cuh"

constexpr int width = 60, height = 17, limit = 40;

__global__ void escape_counts(int *counts) {
    int x = global_thread(), y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    double c_re = fma((double)x, 0.045, -2.1), c_im = fma((double)y, 0.14, -1.12), re = 0, im = 0;
    int steps = 0;
    for (; steps < limit; steps++) {
        double im_squared = __dmul_rn(im, im);
        if (fma(re, re, im_squared) > 4)
            break;
        im = fma(re + re, im, c_im);
        re = __dadd_rn(fma(re, re, -im_squared), c_re);
    }

    counts[y * width + x] = steps;
}

int main() {
    Buffer<int> counts(width * height);
    escape_counts<<<dim3(4, 5), dim3(16, 4)>>>(counts);
    counts.print("counts");
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++)
            putchar(".,:-=+*%#"[counts.host[y * width + x] * 8 / limit]);
        putchar('\n');
    }

    return 0;
}
