// Four host threads allocate, launch and copy at once, each in its per-thread stream.
#include <pthread.h>

#include "example.cuh"

constexpr int workers = 4, n = 96;

struct Work {
    pthread_t thread;
    int id, *total, results[n];
};

__global__ void step(int *values, int id, int *total) {
    int value = values[threadIdx.x] * 3 + id + threadIdx.x;
    values[threadIdx.x] = value;
    atomicAdd(total, value);
}

static void *run(void *argument) {
    Work &work = *(Work *)argument;
    int *values;
    CHECK(cudaSetDevice(0));
    CHECK(cudaMalloc(&values, sizeof work.results));
    CHECK(cudaMemsetAsync(values, 0, sizeof work.results, cudaStreamPerThread));
    for (int i = 0; i < 5; i++)
        step<<<1, n, 0, cudaStreamPerThread>>>(values, work.id, work.total);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(work.results, values, sizeof work.results, cudaMemcpyDeviceToHost,
                          cudaStreamPerThread));
    CHECK(cudaStreamSynchronize(cudaStreamPerThread));
    CHECK(cudaFree(values));
    return nullptr;
}

int main() {
    Buffer<int> total(1);
    Work work[workers];
    for (int w = 0; w < workers; w++) {
        work[w].id = w;
        work[w].total = total;
        if (pthread_create(&work[w].thread, nullptr, run, &work[w]) != 0)
            abort();
    }

    for (Work &finished : work) {
        pthread_join(finished.thread, nullptr);
        print_digest("worker", finished.results, n);
    }

    printf("total: %d\n", *total.read());
    return 0;
}
