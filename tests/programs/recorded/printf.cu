// Device printf: its formats, its result, and when its text appears among the host's.
#include "show.cuh"

__global__ void formats(int n, float x, const char *text) {
    printf("no arguments, 100%%\n");
    printf("[%d] [%i] [%5d] [%-5d] [%05d] [%+d] [% d] [%.4d]\n", n, n, n, n, n, -n, -n, n);
    printf("[%u] [%x] [%X] [%#x] [%o] [%#o] [%08x]\n", n, n, n, 255, 8, 8, 0xbeef);
    printf("[%hd] [%hu] [%ld] [%lu] [%lld] [%llx]\n", (short)n, (unsigned short)n,
           n * 100000000000L, (unsigned long)n, (long long)n, (long long)n);
    printf("[%f] [%.2f] [%10.3f] [%-10.1f] [%+.0f] [%#.0f] [%lf]\n", x, x, x, x, x, x, (double)x);
    printf("[%e] [%.2E] [%g] [%G] [%g] [%a]\n", x, x, x, x * 1e-9, x * 1e20, x);
    printf("[%f] [%f] [%g] [%f]\n", x / (n + 42), -x / (n + 42), -0.0 * x, sqrtf(-x));
    printf("[%f] [%f]\n", (x - x) / (n + 42), x / (n + 42) - x / (n + 42.0f));
    printf("[%c%c] [%3c] [%s] [%8s] [%-8s] [%.2s] [%s]\n", 'o', 'k', '!', text, text, text, text,
           "");
    printf("%c %f %d %lld %hd %f\n", 'a', x, n, 1LL << 40, (short)3, 0.5);
    printf("[%p] [%p] [%s]\n", (void *)0, (void *)0x1234, (char *)(size_t)(n + 42));
    int none = printf("a");
    int two = printf("%d%s\n", 12345, "b");
    printf("results %d %d\n", none, two);
}

__global__ void say(int n) {
    printf("device %d\n", n);
}

__global__ void in_turn() {
    for (unsigned t = 0; t < blockDim.x; t += 13) {
        if (threadIdx.x == t)
            printf("thread %u\n", t);
        __syncthreads();
    }
}

__global__ void whole_warp() {
    printf("%u,", threadIdx.x);
}

int main() {
    char *text, byte;
    cudaMalloc(&text, 5);
    cudaMemcpy(text, "text", 5, cudaMemcpyHostToDevice);
    formats<<<1, 1>>>(-42, 3.14159f, text);
    finish("formats");
    in_turn<<<1, 70>>>();
    finish("in turn");
    whole_warp<<<1, 32>>>();
    finish("one warp");

    say<<<1, 1>>>(1);
    puts("host, before a blocking copy");
    cudaMemcpy(&byte, text, 1, cudaMemcpyDeviceToHost);
    say<<<1, 1>>>(2);
    puts("host, before a stream's sync");
    cudaStreamSynchronize(0);
    cudaEvent_t event;
    cudaEventCreate(&event);
    say<<<1, 1>>>(3);
    cudaEventRecord(event);
    puts("host, before an event's sync");
    cudaEventSynchronize(event);
    say<<<1, 1>>>(4);
    puts("host, before a free");
    cudaFree(text);
    puts("host, before a sync");
    cudaDeviceSynchronize();
    say<<<1, 1>>>(5);
    puts("host, before a reset");
    cudaDeviceReset();
    puts("host, at the end");
    return 0;
}
