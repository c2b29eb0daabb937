// The benchmark's OpenCL side. kernels.cu has the same kernels.
kernel void add(global const float *a, global const float *b, global float *out, int n) {
    int i = get_global_id(0);
    if (i < n)
        out[i] = a[i] + b[i];
}

kernel void stencil(global const int *in, global const int *unused, global int *out, int n) {
    local int tile[BLOCK + 2 * RADIUS];
    int t = get_local_id(0), i = get_global_id(0);
    tile[t + RADIUS] = i < n ? in[i] : 0;
    if (t < RADIUS) {
        tile[t] = i >= RADIUS ? in[i - RADIUS] : 0;
        tile[t + RADIUS + BLOCK] = i + BLOCK < n ? in[i + BLOCK] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++)
        sum += tile[t + k];
    if (i < n)
        out[i] = sum;
}

kernel void matmul(global const float *a, global const float *b, global float *out, int n) {
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + column] = sum;
}
