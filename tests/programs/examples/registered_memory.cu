// A kernel works on registered host memory, and pointer attributes tell the kinds of memory apart.
#include "example.cuh"

constexpr int page = 4096, n = page / sizeof(int);

__global__ void add_into(int *sums, const int *terms) {
    sums[global_thread()] += terms[global_thread()];
}

static void describe(const char *name, const void *pointer) {
    const char *types[] = {"unregistered", "host", "device", "managed"};
    cudaPointerAttributes attributes;
    CHECK(cudaPointerGetAttributes(&attributes, pointer));
    printf("%s: %s\n", name, types[attributes.type]);
}

int main() {
    int *plain = (int *)aligned_alloc(page, page), *alias, *pinned, *managed;
    CHECK(cudaHostAlloc(&pinned, page, cudaHostAllocPortable | cudaHostAllocWriteCombined));
    CHECK(cudaMallocManaged(&managed, page));
    for (int i = 0; i < n; i++) {
        plain[i] = i;
        pinned[i] = noise(i) % 100;
    }
    Buffer<int> device(n);
    describe("before registering", plain);
    CHECK(cudaHostRegister(plain, page, cudaHostRegisterMapped));
    describe("registered", plain + 10);
    describe("pinned", pinned);
    describe("managed", managed + 1);
    describe("inside an allocation", device.device + 5);

    CHECK(cudaHostGetDevicePointer(&alias, plain, 0));
    CHECK(cudaMemcpyAsync(device, pinned, page, cudaMemcpyDefault));
    add_into<<<n / 128, 128>>>(alias, device);
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaHostUnregister(plain));
    describe("after unregistering", plain);
    print_digest("sums", plain, n);
    CHECK(cudaFree(managed));
    CHECK(cudaFreeHost(pinned));
    free(plain);
    return 0;
}
