// An instruction that the virtual GPU lacks matters only once a thread reaches it.
// status: 3

__global__ void never_fetches(cudaTextureObject_t texture, float *out) {
    if (texture)
        *out = tex1Dfetch<float>(texture, 0);
}

__global__ void fetches(cudaTextureObject_t texture, float *out) {
    // expect unsupported: `tex.
    *out = tex1Dfetch<float>(texture, 0);
}

int main() {
    float *out;
    cudaMalloc(&out, sizeof *out);
    never_fetches<<<1, 1>>>(0, out);
    fetches<<<1, 1>>>(0, out);
    cudaFree(out);
}
