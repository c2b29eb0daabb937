// Dynamic parallelism: each kind of stream, nesting, and the errors that only the device sees.
#include "show.cuh"

__device__ int cells[64];

struct Job {
    char digit;
    double unused;
    int *target;
};

__global__ void append(Job job) {
    job.target[threadIdx.x] = job.target[threadIdx.x] * 10 + job.digit;
}

__global__ void print_cells() {
    printf("%d %d %d %d\n", cells[0], cells[8], cells[16], cells[63]);
    memset(cells, 0, sizeof cells);
}

__global__ void in_block_stream() {
    int *mine = cells + blockIdx.x * 8;
    mine[threadIdx.x] = blockIdx.x + 1;
    __syncthreads();
    if (threadIdx.x == 0)
        append<<<1, 8>>>({2, 0, mine});
    __syncthreads();
    if (threadIdx.x == 5)
        append<<<1, 8>>>({3, 0, mine});
}

__global__ void with_tails() {
    append<<<1, 64, 0, cudaStreamTailLaunch>>>({8, 0, cells});
    for (char i = 0; i < 8; i++)
        append<<<1, 8, 0, cudaStreamFireAndForget>>>({i, 0, cells + i * 8});
    append<<<1, 64, 0, cudaStreamTailLaunch>>>({9, 0, cells});
    print_cells<<<1, 1, 0, cudaStreamTailLaunch>>>();
}

__global__ void in_named_streams() {
    cudaStream_t first, second;
    cudaEvent_t done;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
    append<<<1, 64, 0, first>>>({1, 0, cells});
    append<<<1, 16, 0, first>>>({2, 0, cells});
    cudaEventRecord(done, first);
    cudaStreamWaitEvent(second, done, 0);
    append<<<1, 8, 0, second>>>({3, 0, cells});
    cudaEventDestroy(done);
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
}

__global__ void split(int start, int count) {
    if (count == 1) {
        cells[start + threadIdx.x] = start * 100 + threadIdx.x;
        return;
    }
    split<<<1, 2, 0, cudaStreamFireAndForget>>>(start + threadIdx.x * count, count / 2);
}

__global__ void descend(int depth) {
    cells[0]++;
    if (depth < 30)
        descend<<<1, 1>>>(depth + 1);
}

template <int FACTOR> __global__ void reverse() {
    extern __shared__ int staged[];
    int t = threadIdx.y * blockDim.x + threadIdx.x;
    staged[t] = t * FACTOR + gridDim.x;
    __syncthreads();
    cells[t] = staged[63 - t];
}

__global__ void with_shared_memory() {
    reverse<3><<<1, dim3(8, 8), 64 * sizeof(int)>>>();
}

__global__ void nothing() {
}

#define TRY(...) (nothing<<<__VA_ARGS__>>>(), printf("%s: %d\n", #__VA_ARGS__, cudaGetLastError()))

__global__ void refused() {
    TRY(1, 2048);
    TRY(0, 1);
    TRY(1, 0);
    TRY(dim3(1, 65536), 1);
    TRY(1, dim3(1, 1, 65));
    TRY(1, 1, 49 * 1024);
    nothing<<<1, 2048>>>();
    nothing<<<1, 1>>>();
    cudaError_t peeked = cudaPeekAtLastError(), got = cudaGetLastError();
    printf("after a good launch: %d %d %d\n", peeked, got, cudaGetLastError());
    printf("%s: %s\n", cudaGetErrorName(cudaErrorInvalidConfiguration),
           cudaGetErrorString(cudaErrorInvalidConfiguration));
    cudaStream_t stream;
    printf("a blocking stream: %d\n", cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
    int device = -1, lanes = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, device);
    printf("device %d has %d lanes\n", device, lanes);
}

#define RUN(...) (__VA_ARGS__, print_cells<<<1, 1>>>(), finish(#__VA_ARGS__))

int main() {
    RUN(in_block_stream<<<8, 8>>>());
    RUN(with_tails<<<1, 1>>>());
    RUN(in_named_streams<<<1, 1>>>());
    RUN(split<<<1, 2>>>(0, 32));
    RUN(descend<<<1, 1>>>(1));
    RUN(with_shared_memory<<<1, 1>>>());
    RUN(refused<<<1, 1>>>());
}
