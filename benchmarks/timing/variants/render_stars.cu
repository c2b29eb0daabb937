// Blocks of WIDE x HIGH. MATHS: 0 expf, 1 __expf, 2 double exp, 3 powf for squares, 4 a division,
// 5 a square root. DOWN has neighbouring threads walk down columns. EACH: stars for each launch.
struct Star {
    float x, y, sharpness, brightness;
};

__constant__ Star sky[64];

__device__ float glow(Star star, float x, float y) {
    float dx = x - star.x, dy = y - star.y;
    float square = MATHS == 3 ? powf(dx, 2) + powf(dy, 2) : dx * dx + dy * dy;
    if (MATHS == 5)
        square = sqrtf(square), square *= square;
    float power = MATHS == 4 ? -square / (2 / star.sharpness) : -0.5f * star.sharpness * square;
    return star.brightness * (MATHS == 1   ? __expf(power)
                              : MATHS == 2 ? (float)exp((double)power)
                                           : expf(power));
}

__global__ void render_kernel(int first, int end, float *image, int width, int height) {
    int a = blockIdx.x * blockDim.x + threadIdx.x, b = blockIdx.y * blockDim.y + threadIdx.y;
    int x = DOWN ? b : a, y = DOWN ? a : b;
    if (x >= width || y >= height)
        return;
    float light = first > 0 ? image[y * width + x] : 0;
    for (int s = first; s < end; s++)
        light += glow(sky[s], x, y);
    image[y * width + x] = light;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaMemcpyToSymbol(sky, stars, star_count * sizeof(Star));
    dim3 grid(((DOWN ? height : width) + WIDE - 1) / WIDE,
              ((DOWN ? width : height) + HIGH - 1) / HIGH);
    for (int s = 0; s < star_count; s += EACH)
        render_kernel<<<grid, dim3(WIDE, HIGH)>>>(s, min(s + EACH, star_count), image, width,
                                                  height);
    return cudaGetLastError();
}
