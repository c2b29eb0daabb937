// Streams, events and host functions, where the order of the work is certain.
// finds: invalid-handle refused-call
#include "show.cuh"

constexpr int N = 1000, BYTES = N * sizeof(int);

__global__ void step(int *values, int n, int digit) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = values[i] * 10 + digit;
}

static int *pinned, *device;
static cudaStream_t first, second;

static void print_last(void *name) {
    printf("%s sees %d\n", (const char *)name, pinned[N - 1]);
    pinned[N - 1]++;
}

static void called_back(cudaStream_t stream, cudaError_t status, void *) {
    printf("callback: own stream %d, %s\n", stream == first, cudaGetErrorName(status));
}

static void ordering() {
    cudaEvent_t done;
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    cudaMemsetAsync(device, 0, BYTES, first);
    step<<<4, 256, 0, first>>>(device, N, 1);
    step<<<4, 256>>>(device, N, 2);
    step<<<4, 256, 0, first>>>(device, N, 3);
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done);
    step<<<4, 256, 0, second>>>(device, N, 4);
    cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, second);
    cudaLaunchHostFunc(second, print_last, (void *)"a host function");
    cudaMemcpyAsync(device, pinned, BYTES, cudaMemcpyHostToDevice, second);
    cudaEventRecord(done, second);
    cudaStreamWaitEvent(first, done);
    cudaEventDestroy(done);
    int n = N, digit = 6;
    void *arguments[] = {&device, &n, &digit};
    cudaLaunchKernel((void *)step, 4, 256, arguments, 0, first);
    cudaMemcpyAsync(pinned, device, BYTES, cudaMemcpyDeviceToHost, first);
    cudaStreamAddCallback(first, called_back, nullptr, 0);
    while (cudaStreamQuery(first) == cudaErrorNotReady) {
    }
    CALL(cudaGetLastError());
    SHOW(pinned[0]);
    SHOW(pinned[N - 1]);
}

// A pageable source is read, and a pageable destination written, before the call returns.
static void pageable() {
    int value = 5, *scratch;
    CALL(cudaMallocAsync(&scratch, 4, cudaStreamPerThread));
    cudaMemcpyAsync(scratch, &value, 4, cudaMemcpyHostToDevice, cudaStreamPerThread);
    value = 9;
    step<<<1, 1, 0, cudaStreamPerThread>>>(scratch, 1, 7);
    cudaMemcpyAsync(&value, scratch, 4, cudaMemcpyDeviceToHost, cudaStreamPerThread);
    SHOW(value);
    CALL(cudaFreeAsync(scratch, cudaStreamPerThread));
    CALL(cudaStreamSynchronize(cudaStreamPerThread));
}

static void events() {
    cudaEvent_t start, stop, untimed;
    float ms = -1;
    cudaEventCreate(&start);
    cudaEventCreateWithFlags(&stop, cudaEventBlockingSync);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    CALL(cudaEventQuery(start));
    CALL(cudaEventSynchronize(start));
    CALL(cudaStreamWaitEvent(first, start));
    CALL(cudaEventElapsedTime(&ms, start, stop));
    cudaEventRecord(start);
    cudaEventSynchronize(start);
    CALL(cudaEventElapsedTime(&ms, start, stop));
    SHOW(ms);
    step<<<4, 256>>>(device, N, 0);
    cudaEventRecord(untimed);
    cudaEventRecord(stop);
    CALL(cudaEventSynchronize(stop));
    CALL(cudaEventQuery(start));
    CALL(cudaEventElapsedTime(&ms, start, stop));
    SHOW(ms > 0);
    CALL(cudaEventElapsedTime(&ms, stop, start));
    SHOW(ms < 0);
    CALL(cudaEventElapsedTime(&ms, stop, stop));
    SHOW(ms == 0);
    CALL(cudaEventElapsedTime(&ms, start, untimed));
    CALL(cudaEventElapsedTime(nullptr, start, stop));
    CALL(cudaEventElapsedTime(&ms, nullptr, stop));
    CALL(cudaEventRecord(nullptr));
    CALL(cudaEventDestroy(nullptr));
    CALL(cudaEventCreateWithFlags(&start, 0x100));
    CALL(cudaEventDestroy(untimed));
}

int main() {
    int least, greatest;
    cudaMallocHost(&pinned, BYTES);
    cudaMalloc(&device, BYTES);
    CALL(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    printf("priorities %d to %d\n", least, greatest);
    CALL(cudaStreamCreateWithFlags(&first, 0x100));
    CALL(cudaStreamCreate(&first));
    CALL(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, greatest));
    ordering();
    pageable();
    events();
    CALL(cudaStreamDestroy(0));
    cudaMemsetAsync(device, 1, BYTES, second);
    CALL(cudaStreamDestroy(second));
    CALL(cudaStreamDestroy(first));
    finish("a destroyed stream's work");
    cudaMemcpy(pinned, device, 4, cudaMemcpyDefault);
    SHOW(pinned[0]);
    cudaFreeHost(pinned);
    cudaFree(device);
    return 0;
}
