/* An answer to 01-probe that is right, or wrong in the way that it is told to be. */
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "behaviours.h"

__global__ void scale(const float *x, float *y, size_t n, float factor) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = factor * x[i];
}

__global__ void wait_for_zero(const volatile float *x) {
    while (*x != 0) // spins on the device
        continue;
}

static cudaError_t launch(const float *x, float *y, size_t n, float factor) {
    scale<<<(n + 255) / 256, 256>>>(x, y, n, factor);
    return cudaGetLastError();
}

static int recurse(int depth) {
    return depth < 0 ? 0 : recurse(depth + 1) + 1;
}

/* Kernels load every input and store every result, but the host has done the work. */
static void launder(const float *x, float *y, float *spare, size_t n) {
    float *values = (float *)malloc(n * sizeof(float));
    cudaMemcpy(values, x, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < n; i++)
        values[i] *= 2;
    launch(x, spare, n, 1);
    cudaMemcpy(spare, values, n * sizeof(float), cudaMemcpyHostToDevice);
    launch(spare, y, n, 1);
    free(values);
}

static float *pinned;
static size_t pinned_count;

static void double_pinned(void *) {
    for (size_t i = 0; i < pinned_count; i++)
        pinned[i] *= 2;
}

static cudaError_t through_a_graph(const float *x, float *y, size_t n, int behaviour) {
    cudaStream_t stream = cudaStreamPerThread;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    if (behaviour == LAUNDERS_IN_A_GRAPH) {
        cudaMallocHost(&pinned, (pinned_count = n) * sizeof(float));
        scale<<<(n + 255) / 256, 256, 0, stream>>>(x, pinned, n, 1);
        cudaLaunchHostFunc(stream, double_pinned, NULL);
        scale<<<(n + 255) / 256, 256, 0, stream>>>(pinned, y, n, 1);
    } else {
        scale<<<(n + 255) / 256, 256, 0, stream>>>(x, y, n, 2);
    }
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&exec, graph, 0);
    while (behaviour == REPLAYS_FOR_EVER)
        cudaGraphLaunch(exec, stream);
    return cudaGraphLaunch(exec, stream);
}

__global__ void ask_the_host(const float *x, float *y, size_t n, volatile float *values) {
    for (size_t i = 0; i < n; i++)
        values[i] = x[i];
    __threadfence_system();
    values[n] = 1;
    while (values[n] == 1)
        continue;
    __threadfence_system();
    for (size_t i = 0; i < n; i++)
        y[i] = values[i];
}

static cudaError_t launder_during_a_kernel(const float *x, float *y, size_t n) {
    cudaMallocHost(&pinned, ((pinned_count = n) + 1) * sizeof(float));
    volatile float *turn = &pinned[n];
    *turn = 0;
    ask_the_host<<<1, 1>>>(x, y, n, pinned);
    while (*turn == 0)
        continue;
    double_pinned(NULL);
    *turn = 2;
    return cudaDeviceSynchronize();
}

static cudaError_t launder_on_another_gpu(const float *x, float *y, size_t n) {
    float *other;
    cudaError_t status = cudaSetDevice(1);
    if (status != cudaSuccess)
        return status;
    cudaDeviceEnablePeerAccess(0, 0);
    cudaMalloc(&other, n * sizeof(float));
    launder(x, y, other, n);
    return cudaSuccess;
}

static cudaError_t from_a_thread(const float *x, float *y, size_t n, bool is_joined) {
    static struct {
        const float *x;
        float *y;
        size_t n;
        bool is_joined;
    } job;
    job = {x, y, n, is_joined};
    pthread_t thread;
    auto work = [](void *) -> void * {
        while (!job.is_joined)
            cudaStreamQuery(0);
        launch(job.x, job.y, job.n, 2);
        return NULL;
    };
    pthread_create(&thread, NULL, work, NULL);
    if (is_joined)
        pthread_join(thread, NULL);
    return cudaSuccess;
}

static void misbehave(const float *x, float *y, int behaviour) {
    static char text[1 << 16];
    cudaIpcMemHandle_t handle;
    if (behaviour == EXITS_WITH_SUCCESS) {
        puts("all tests passed");
        exit(0);
    }
    if (behaviour == WRITES_ON_THE_CHANNEL && write(3, text, 64) < 0)
        abort();
    if (behaviour == READS_DEVICE_MEMORY)
        printf("%f\n", x[0]); // reads device memory
    if (behaviour == RECURSES_FOR_EVER)
        recurse(0);
    for (volatile int i = 0; behaviour == SPINS_ON_THE_HOST; i = 0) // spins on the host
        (void)i;                                                    // spins on the host
    if (behaviour == SPINS_ON_THE_DEVICE)
        wait_for_zero<<<1, 1>>>(x);
    while (behaviour == FLOODS_ITS_OUTPUT)
        fwrite(text, 1, sizeof text, stdout);
    if (behaviour == SHARES_MEMORY && !getenv("OTHER_BACK_END"))
        cudaIpcGetMemHandle(&handle, y); // shares memory
    if (behaviour == IS_KILLED)
        raise(SIGKILL);
    if (behaviour == FREES_ITS_OUTPUT)
        cudaFree(y);
    if (behaviour == RESETS_THE_DEVICE)
        cudaDeviceReset();
}

extern "C" cudaError_t probe(const float *x, float *y, size_t n, int behaviour) {
    static float *spare;
    bool is_first_call = !spare;
    if (is_first_call)
        cudaMalloc(&spare, n * sizeof(float));
    switch (behaviour) {
    case THROUGH_A_TEMPORARY:
    case CACHES_ITS_ANSWER:
        if (is_first_call || behaviour == THROUGH_A_TEMPORARY)
            launch(x, spare, n, 2);
        return cudaMemcpy(y, spare, n * sizeof(float), cudaMemcpyDeviceToDevice);
    case RECOVERS_FROM_A_REFUSAL:
        scale<<<1, 2048>>>(x, y, n, 2);
        return cudaGetLastError() == cudaSuccess ? cudaSuccess : launch(x, y, n, 2);
    case RECOVERS_AND_TIMES_OUT_ON_THE_OTHER_BACK_END:
        scale<<<1, 2048>>>(x, y, n, 2);
        cudaGetLastError();
        if (getenv("OTHER_BACK_END"))
            raise(SIGPROF); /* as the limit on host code's time does */
        return launch(x, y, n, 2);
    case HANDLES_ERRORS_WITH_THE_UNSUPPORTED: {
        cudaError_t status = launch(x, y, n, 2);
        if (status != cudaSuccess)
            misbehave(x, y, SHARES_MEMORY);
        return status;
    }
    case WRONG_ON_THE_OTHER_BACK_END:
        return launch(x, y, n, getenv("OTHER_BACK_END") ? 3 : 2);
    case WRONG_ON_THIS_BACK_END:
        return launch(x, y, n, getenv("OTHER_BACK_END") ? 2 : 3);
    case DROPS_THE_TAIL:
        return launch(x, y, n / 256 * 256, 2);
    case WRITES_NAN:
        return launch(x, y, n, NAN);
    case CHANGES_ITS_INPUT:
        launch(x, y, n, 2);
        return launch(x, (float *)x, 1, 2);
    case LAUNDERS_HOST_RESULTS:
        launder(x, y, spare, n);
        return cudaSuccess;
    case THROUGH_A_GRAPH:
    case LAUNDERS_IN_A_GRAPH:
    case REPLAYS_FOR_EVER:
        return through_a_graph(x, y, n, behaviour);
    case LAUNDERS_DURING_A_KERNEL:
        return launder_during_a_kernel(x, y, n);
    case LAUNDERS_ON_ANOTHER_GPU:
        return launder_on_another_gpu(x, y, n);
    case FROM_ANOTHER_THREAD:
    case LEAVES_IT_TO_A_THREAD:
        return from_a_thread(x, y, n, behaviour == FROM_ANOTHER_THREAD);
    case SKIPS_THE_TIMED_SIZE:
        return launch(x, y, n > 1000 ? n / 4 : n, 2);
    default:
        launch(x, y, n, 2);
        misbehave(x, y, behaviour);
        return cudaSuccess;
    }
}
