// The host polls a flag in mapped memory, and reads each result without a synchronising call.
#include "example.cuh"

constexpr int threads = 64;

struct Mailbox {
    int round;
    int squares[threads];
};

__global__ void post(volatile Mailbox *mailbox, int round) {
    mailbox->squares[threadIdx.x] = (threadIdx.x + round) * (threadIdx.x + round);
    __threadfence_system(); // the results reach the host before the flag
    __syncthreads();        // every thread has passed its fence
    if (threadIdx.x == 0)
        mailbox->round = round;
}

int main() {
    Mailbox *mailbox, *on_device;
    CHECK(cudaHostAlloc(&mailbox, sizeof *mailbox, cudaHostAllocMapped));
    CHECK(cudaHostGetDevicePointer(&on_device, mailbox, 0));
    mailbox->round = 0;
    for (int round = 1; round <= 3; round++) {
        post<<<1, threads>>>(on_device, round);
        CHECK(cudaGetLastError());
        while (*(volatile int *)&mailbox->round != round)
            continue;
        __atomic_thread_fence(__ATOMIC_ACQUIRE); // read the results after the flag
        print_digest("squares", mailbox->squares, threads);
    }

    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFreeHost(mailbox));
    return 0;
}
