__global__ void fill(int *values) {
    values[threadIdx.x] = 1;
}

int main() {
    int *values;
    cudaMalloc(&values, 64 * sizeof(int));
    fill<<<1, 64>>>(values);
    return cudaDeviceSynchronize();
}
