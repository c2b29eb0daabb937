// Kernels whose counters can be worked out on paper. A sector is 32 bytes; a wavefront serves one
// word from each of 32 banks. Each comment gives global loads and stores, then shared ones.

// One warp covers 128 bytes.
// counts coalesced: 4 4 0 0
__global__ void coalesced(const float *in, float *out) {
    out[threadIdx.x] = in[threadIdx.x];
}

// Bytes 4 to 131 reach into a fifth sector; a stride of 2 covers 256 bytes.
// counts shifted: 5 8 0 0
__global__ void shifted(const float *in, float *out) {
    out[2 * threadIdx.x] = in[threadIdx.x + 1];
}

// All lanes read one word, and each writes a sector of its own.
// counts scattered: 1 32 0 0
__global__ void scattered(const float *in, float *out) {
    out[32 * threadIdx.x] = *in;
}

// 32 bytes in, 512 out.
// counts widths: 1 16 0 0
__global__ void widths(const char *in, float4 *out) {
    out[threadIdx.x] = make_float4(in[threadIdx.x], 0, 0, 0);
}

// 100 floats: three whole warps, and 16 bytes of a fourth.
// counts guarded: 13 13 0 0
__global__ void guarded(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i];
}

// 32 warps each store a row, and load a column: all in one bank, or with padding all in their own.
// counts transpose<32>: 128 128 1024 32
// counts transpose<33>: 128 128 32 32
template <int ROW> __global__ void transpose(const float *in, float *out) {
    __shared__ float tile[32][ROW];
    int i = threadIdx.y * 32 + threadIdx.x;
    tile[threadIdx.y][threadIdx.x] = in[i];
    __syncthreads();
    out[i] = tile[threadIdx.x][threadIdx.y];
}

// A stride of 2 puts two words in each even bank; lanes that read one word share it.
// counts broadcast: 4 4 1 2
__global__ void broadcast(const float *in, float *out) {
    __shared__ float tile[64];
    tile[2 * threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x / 8 * 2];
}

// 32 doubles are 64 words.
// counts doubles: 8 8 2 2
__global__ void doubles(const double *in, double *out) {
    __shared__ double tile[32];
    tile[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[31 - threadIdx.x];
}

__constant__ float weights[32];

// Constant and local memory count as neither.
// counts other_spaces: 0 4 0 0
__global__ void other_spaces(float *out, int pick) {
    float mine[32];
    for (int i = 0; i < 32; i++)
        mine[i] = weights[i] + threadIdx.x;
    out[threadIdx.x] = mine[pick];
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 4096);
    cudaMalloc(&out, 4096);
    cudaMemset(in, 0, 4096);
    coalesced<<<1, 32>>>(in, out);
    shifted<<<1, 32>>>(in, out);
    scattered<<<1, 32>>>(in, out);
    widths<<<1, 32>>>((char *)in, (float4 *)out);
    guarded<<<2, 64>>>(in, out, 100);
    transpose<32><<<1, dim3(32, 32)>>>(in, out);
    transpose<33><<<1, dim3(32, 32)>>>(in, out);
    broadcast<<<1, 32>>>(in, out);
    doubles<<<1, 32>>>((double *)in, (double *)out);
    other_spaces<<<1, 32>>>(out, 3);
    cudaFree(in);
    cudaFree(out);
}
