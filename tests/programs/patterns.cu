// Access patterns of every width, whose counters Nsight Compute recorded in patterns.out.

constexpr int CELLS = 1024;

// Which element each lane uses; an idle lane has -1.
struct Pattern {
    short index[32];
};

__constant__ Pattern pattern;

template <class T> __global__ void through_global(const T *in, T *out) {
    int i = pattern.index[threadIdx.x];
    if (i >= 0)
        out[i] = in[i];
}

template <class T> __global__ void from_shared(const T *in, T *out) {
    __shared__ T tile[CELLS];
    int i = pattern.index[threadIdx.x];
    if (i >= 0)
        tile[i] = in[threadIdx.x];
    __syncthreads();
    // Read again, so that the compiler cannot reuse the stored value.
    i = pattern.index[threadIdx.x + blockIdx.x];
    if (i >= 0)
        out[threadIdx.x] = tile[i];
}

static unsigned scatter(unsigned x) {
    x = (x ^ x >> 15) * 0x2c1b3c6d;
    return (x ^ x >> 12) * 0x297a2d39 >> 16;
}

static int element(int shape, int lane) {
    const int elements[] = {
        lane,
        lane + 1,
        31 - lane,
        0,
        lane / 2,
        lane / 4,
        lane / 8,
        lane / 16,
        lane % 2,
        lane % 4,
        lane % 8,
        lane % 16,
        lane ^ 1,
        lane * 2,
        lane * 3,
        lane * 8,
        lane * 32,
        lane / 2 * 16,
        lane / 16 * 32,
        lane % 2 * 32,
        lane / 4 * 2 + lane % 2,
        lane < 16 ? lane / 2 : lane / 4 * 2 + lane % 2,
        lane < 16 ? lane : -1,
        lane < 8 ? lane : -1,
        lane < 20 ? lane : -1,
        lane >= 24 ? lane : -1,
        lane % 2 ? -1 : lane / 2,
        lane % 4 ? -1 : lane / 4,
        lane % 16 < 2 ? lane / 16 * 2 + lane % 2 : -1,
        lane % 16 < 4 ? lane / 16 * 4 + lane % 4 : -1,
        lane == 5 ? 7 : -1,
        int(scatter(lane + 1) % 8),
        int(scatter(lane + 40) % 64),
        int(scatter(lane + 80) % CELLS),
        int(scatter(lane / 2 + 120) % CELLS),
        scatter(lane + 160) % 2 ? int(scatter(lane + 200) % 128) : -1,
    };
    return shape < int(sizeof elements / sizeof *elements) ? elements[shape] : CELLS;
}

template <class T> static void launch_both(const void *in, void *out) {
    through_global<<<1, 32>>>((const T *)in, (T *)out);
    from_shared<<<1, 32>>>((const T *)in, (T *)out);
}

int main() {
    void *in, *out;
    cudaMalloc(&in, CELLS * sizeof(int4));
    cudaMalloc(&out, CELLS * sizeof(int4));
    cudaMemset(in, 0, CELLS * sizeof(int4));
    for (int shape = 0; element(shape, 0) < CELLS; shape++) {
        Pattern lanes;
        for (int lane = 0; lane < 32; lane++)
            lanes.index[lane] = element(shape, lane);
        cudaMemcpyToSymbol(pattern, &lanes, sizeof lanes);
        launch_both<char>(in, out);
        launch_both<short>(in, out);
        launch_both<int>(in, out);
        launch_both<double>(in, out);
        launch_both<int4>(in, out);
    }
    cudaFree(in);
    cudaFree(out);
}
