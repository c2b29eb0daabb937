// Linked jobs in managed memory, each attached to its own stream and then back to the host.
#include "example.cuh"

constexpr int jobs = 3, n = 100;

struct Job {
    int factor;
    int *values;
};

__global__ void scale(const Job *job) {
    job->values[threadIdx.x] *= job->factor;
}

int main() {
    Job *job[jobs];
    cudaStream_t streams[jobs];
    for (int j = 0; j < jobs; j++) {
        CHECK(cudaStreamCreate(&streams[j]));
        CHECK(cudaMallocManaged(&job[j], sizeof(Job), cudaMemAttachHost));
        int *values;
        CHECK(cudaMallocManaged(&values, n * sizeof(int), cudaMemAttachHost));
        // Earlier jobs may be running, but this memory is still the host's.
        *job[j] = {j + 2, values};
        for (int i = 0; i < n; i++)
            values[i] = noise(i, j) % 100;
        CHECK(cudaStreamAttachMemAsync(streams[j], job[j]));
        CHECK(cudaStreamAttachMemAsync(streams[j], values));
        scale<<<1, n, 0, streams[j]>>>(job[j]);
        CHECK(cudaStreamAttachMemAsync(streams[j], values, 0, cudaMemAttachHost));
    }

    for (int j = jobs - 1; j >= 0; j--) {
        CHECK(cudaStreamSynchronize(streams[j]));
        print_digest("job", job[j]->values, n);
        CHECK(cudaFree(job[j]->values));
        CHECK(cudaFree(job[j]));
        CHECK(cudaStreamDestroy(streams[j]));
    }

    return 0;
}
