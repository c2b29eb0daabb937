// One kernel with 60 KiB of dynamic shared memory, launched by chevrons and by both launch calls.
#include "example.cuh"

constexpr int threads = 128, shared_bytes = 60 * 1024, cells = shared_bytes / sizeof(int4);

__global__ void far_exchange(int *out, char salt, double scale) {
    extern __shared__ int4 storage[];
    for (int i = threadIdx.x; i < cells; i += threads)
        storage[i] = make_int4(i, salt, i ^ salt, 0);
    __syncthreads(); // each thread reads a cell that another filled
    int4 cell = storage[cells - 1 - 29 * threadIdx.x];
    out[threadIdx.x] = int((cell.x + cell.y * cell.z) * scale);
}

int main() {
    Buffer<int> out(threads);
    CHECK(cudaFuncSetAttribute(far_exchange, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               shared_bytes));
    CHECK(cudaFuncSetAttribute(far_exchange, cudaFuncAttributePreferredSharedMemoryCarveout,
                               cudaSharedmemCarveoutMaxShared));
    far_exchange<<<1, threads, shared_bytes>>>(out, 3, 0.5);
    out.print("chevrons");

    char salt = 5;
    double scale = 1.5;
    void *arguments[] = {&out.device, &salt, &scale};
    CHECK(cudaLaunchKernel((const void *)far_exchange, 1, threads, arguments, shared_bytes, 0));
    out.print("cudaLaunchKernel");

    cudaLaunchAttribute attribute = {};
    attribute.id = cudaLaunchAttributePriority;
    attribute.val.priority = 0;
    cudaLaunchConfig_t config = {dim3(1), dim3(threads), shared_bytes, 0, &attribute, 1};
    CHECK(cudaLaunchKernelEx(&config, far_exchange, out.device, 'a', 2));
    out.print("cudaLaunchKernelEx");
    return 0;
}
