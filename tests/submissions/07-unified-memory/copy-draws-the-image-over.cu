// A copy that is left to guess takes the managed image for the device's, and moves its pages there.

// expect: stack_frames failed broken-rule
// expect: says left on the device
__global__ void mean_kernel(const float *frames, float *image, size_t pixels, int count) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels)
        return;
    float sum = 0.0f;
    for (int f = 0; f < count; f++)
        sum += frames[f * pixels + i];
    image[i] = sum / count;
}

extern "C" cudaError_t stack_frames(const float *frames, float *image, size_t pixels, int count) {
    if (pixels == 0)
        return cudaSuccess;
    float *result;
    cudaError_t status = cudaMalloc(&result, pixels * sizeof(float));
    if (status != cudaSuccess)
        return status;
    mean_kernel<<<(pixels + 255) / 256, 256>>>(frames, result, pixels, count);
    status = cudaMemcpy(image, result, pixels * sizeof(float), cudaMemcpyDefault);
    cudaFree(result);
    return status;
}
