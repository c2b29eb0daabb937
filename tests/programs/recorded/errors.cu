// The runtime's answers to bad launches, copies and frees, and the life of the last error.
// finds: invalid-launch invalid-copy invalid-free use-after-free out-of-bounds refused-call
#include "show.cuh"

__global__ void nothing() {
}

__global__ void __launch_bounds__(128) bounded() {
}

__global__ void store(int *target) {
    *target = 1;
}

#define LAUNCH(kernel, ...) (kernel<<<__VA_ARGS__>>>(), finish(#kernel " " #__VA_ARGS__))

static char pageable[512], *pinned, *device, *managed;

static void launches() {
    LAUNCH(nothing, 1, 1024);
    LAUNCH(nothing, 1, 1025);
    LAUNCH(nothing, 1, dim3(32, 33));
    LAUNCH(nothing, 1, dim3(1, 1, 65));
    LAUNCH(nothing, 0, 1);
    LAUNCH(nothing, 1, 0);
    LAUNCH(nothing, -1, 1);
    LAUNCH(nothing, dim3(1, 65536), 1);
    LAUNCH(nothing, 1, 1, 49152);
    LAUNCH(nothing, 1, 1, 49153);
    LAUNCH(bounded, 1, 129);
    nothing<<<0, 1>>>();
    nothing<<<1, 1>>>();
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaSetDevice(99));
    SHOW(cudaGetLastError());
    SHOW(cudaGetLastError());
}

static void copies() {
    const char *names[] = {"pageable", "pinned", "device", "managed"};
    char *places[] = {pageable, pinned, device, managed};
    puts("kinds: host to host, host to device, device to host, device to device, default");
    for (int to = 0; to < 4; to++) {
        for (int from = 0; from < 4; from++) {
            printf("%s to %s:", names[from], names[to]);
            for (int kind = 0; kind <= cudaMemcpyDefault; kind++)
                printf(" %d", cudaMemcpy(places[to], places[from] + 256, 64, (cudaMemcpyKind)kind));
            printf("\n");
            cudaDeviceSynchronize();
        }
        printf("memset of %s: %d\n", names[to], cudaMemset(places[to], 0, 64));
        cudaDeviceSynchronize();
    }
    CALL(cudaMemcpy(device, pageable, 4, (cudaMemcpyKind)7));
    CALL(cudaMemcpy(device + 1, pageable, 512, cudaMemcpyHostToDevice));
    CALL(cudaMemcpy(pageable, device + 1, 512, cudaMemcpyDeviceToHost));
    CALL(cudaMemcpy(pinned + 1, device, 512, cudaMemcpyDeviceToHost));
    CALL(cudaMemcpy(nullptr, pageable, 4, cudaMemcpyHostToDevice));
    CALL(cudaMemcpy(nullptr, device, 4, cudaMemcpyDeviceToHost));
    CALL(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    CALL(cudaMemset(device, 0, 513));
    CALL(cudaMemset(nullptr, 0, 4));
    CALL(cudaMemset(nullptr, 0, 0));
}

static void allocations() {
    void *p = pageable;
    CALL(cudaMalloc(&p, 0));
    SHOW(p == nullptr);
    CALL(cudaMallocHost(&p, 0));
    CALL(cudaMallocManaged(&p, 0));
    CALL(cudaMalloc(&p, 1ULL << 50));
    CALL(cudaMalloc(&p, (size_t)-4));
    CALL(cudaMalloc((void **)nullptr, 4));
    SHOW((size_t)device % 256);
    CALL(cudaHostUnregister(pageable));
    CALL(cudaHostRegister(pageable, 512, 0));
    CALL(cudaHostRegister(pageable, 512, 0));
    CALL(cudaHostRegister(pinned, 512, 0));
    CALL(cudaFreeHost(pageable));
    CALL(cudaHostUnregister(pageable));
    CALL(cudaFree(nullptr));
    CALL(cudaFreeHost(nullptr));
    CALL(cudaFree(pageable));
    CALL(cudaFree(device + 4));
    CALL(cudaFreeHost(device));
    CALL(cudaFreeHost(managed));
    CALL(cudaFree(pinned));
    CALL(cudaFreeHost(pinned));
    CALL(cudaFree(managed));
    CALL(cudaFree(device));
    CALL(cudaFree(device));
    CALL(cudaMemset(device, 0, 4));
}

static void after_a_fault() {
    void *p;
    store<<<1, 1>>>(nullptr);
    CALL(cudaDeviceSynchronize());
    CALL(cudaGetLastError());
    CALL(cudaMalloc(&p, 4));
    CALL(cudaStreamSynchronize(0));
    int number;
    CALL(cudaGetDevice(&number));
    nothing<<<1, 1>>>();
    CALL(cudaGetLastError());
}

int main() {
    for (int code : {0,   1,   2,   3,   9,   12,  13,  17,  21,  35,  65,  69,  98,  100, 101,
                     209, 400, 600, 700, 701, 702, 710, 712, 713, 715, 716, 719, 801, 999, 12345})
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
    cudaMallocHost(&pinned, 512);
    cudaMalloc(&device, 512);
    cudaMallocManaged(&managed, 512);
    launches();
    copies();
    allocations();
    after_a_fault();
    return 0;
}
