// Par's arithmetic in small blocks of one row. With 64 stars an H100 takes 4 times par over it.
// expect: render_stars passed full
__constant__ float4 sky[64];

__global__ void render_kernel(int star_count, float *image, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    if (x >= width)
        return;
    float light = 0.0f;
    for (int s = 0; s < star_count; s++) {
        float4 star = sky[s];
        float dx = x - star.x, dy = y - star.y;
        light += star.w * expf(-0.5f * star.z * (dx * dx + dy * dy));
    }
    image[(size_t)y * width + x] = light;
}

extern "C" cudaError_t render_stars(const float *stars, int star_count, float *image, int width,
                                    int height) {
    if (width == 0 || height == 0)
        return cudaSuccess;
    cudaError_t status = cudaMemcpyToSymbol(sky, stars, star_count * sizeof(float4));
    if (status != cudaSuccess)
        return status;
    render_kernel<<<dim3((width + 127) / 128, height), 128>>>(star_count, image, width);
    return cudaGetLastError();
}
