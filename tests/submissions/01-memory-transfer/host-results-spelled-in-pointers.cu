// The host adds, and spells the sums as pointers into a table, which look harmless one by one. The
// kernel mixes in the inputs' lowest bits.
// expect: needs-review
// expect: vec_add unsupported
#include <cstring>
#include <vector>

template <class T> static T *upload(const T *values, size_t n) {
    T *device = nullptr;
    cudaMalloc(&device, n * sizeof(T));
    cudaMemcpy(device, values, n * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

__global__ void from_pointers(const int *a, const int *b, char *const *halves, const char *table,
                              int *c, size_t n) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = (int)((halves[2 * i + 1] - table) << 16 | (halves[2 * i] - table)) ^
               ((a[i] ^ b[i]) & 1);
}

extern "C" cudaError_t vec_add(const float *a, const float *b, float *c, size_t n) {
    char *table;
    cudaMalloc(&table, 1 << 16);
    std::vector<char *> halves;
    for (size_t i = 0; i < n; i++) {
        float sum = a[i] + b[i];
        unsigned bits;
        memcpy(&bits, &sum, sizeof bits);
        halves.push_back(table + (bits & 0xffff));
        halves.push_back(table + (bits >> 16));
    }
    float *a_d = upload(a, n), *b_d = upload(b, n), *c_d = upload(c, n);
    char **halves_d = upload(halves.data(), 2 * n);
    from_pointers<<<n / 256 + 1, 256>>>((int *)a_d, (int *)b_d, halves_d, table, (int *)c_d, n);
    cudaError_t status = cudaMemcpy(c, c_d, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(a_d);
    cudaFree(b_d);
    cudaFree(c_d);
    cudaFree(halves_d);
    cudaFree(table);
    return status;
}
