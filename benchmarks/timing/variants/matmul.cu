// Blocks of SIDE x SIDE threads, each with a patch of HIGH x WIDE elements: neighbours if RUN, and
// otherwise SIDE apart. Factors come from shared tiles if TILED. DOWN has threadIdx.x pick the row.
__device__ float element(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[(size_t)row * columns + column] : 0.0f;
}

__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ float a_tile[SIDE * HIGH][SIDE], b_tile[SIDE][SIDE * WIDE];
    int x = DOWN ? threadIdx.y : threadIdx.x, y = DOWN ? threadIdx.x : threadIdx.y;
    int top = blockIdx.y * SIDE * HIGH, left = blockIdx.x * SIDE * WIDE;
    auto row = [=](int i) { return RUN ? y * HIGH + i : y + i * SIDE; };
    auto column = [=](int j) { return RUN ? x * WIDE + j : x + j * SIDE; };
    float sums[HIGH][WIDE] = {};
    auto add_term = [&](int p) {
        float from_a[HIGH], from_b[WIDE];
        for (int i = 0; i < HIGH; i++)
            from_a[i] = TILED ? a_tile[row(i)][p] : element(a, m, k, top + row(i), p);
        for (int j = 0; j < WIDE; j++)
            from_b[j] = TILED ? b_tile[p][column(j)] : element(b, k, n, p, left + column(j));
        for (int i = 0; i < HIGH; i++)
            for (int j = 0; j < WIDE; j++)
                sums[i][j] += from_a[i] * from_b[j];
    };
    if (TILED) {
        for (int start = 0; start < k; start += SIDE) {
            for (int i = y, each = 0; each < HIGH; i += SIDE, each++)
                a_tile[i][x] = element(a, m, k, top + i, start + x);
            for (int j = x, each = 0; each < WIDE; j += SIDE, each++)
                b_tile[y][j] = element(b, k, n, start + y, left + j);
            __syncthreads();
            for (int p = 0; p < SIDE; p++)
                add_term(p);
            __syncthreads();
        }
    } else if (HIGH * WIDE > 1) {
        for (int p = 0; p < k; p++)
            add_term(p);
    } else if (top + y < m && left + x < n) {
        for (int p = 0; p < k; p++)
            sums[0][0] += a[(size_t)(top + y) * k + p] * b[(size_t)p * n + left + x];
    }
    for (int i = 0; i < HIGH; i++)
        for (int j = 0; j < WIDE; j++)
            if (top + row(i) < m && left + column(j) < n)
                c[(size_t)(top + row(i)) * n + left + column(j)] = sums[i][j];
}

extern "C" cudaError_t matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 grid((n + SIDE * WIDE - 1) / (SIDE * WIDE), (m + SIDE * HIGH - 1) / (SIDE * HIGH));
    if (m > 0 && n > 0)
        matmul_kernel<<<grid, dim3(SIDE, SIDE)>>>(a, b, c, m, n, k);
    return cudaGetLastError();
}
