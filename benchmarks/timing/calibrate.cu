// Measures the constants of the model's device profile, and prints them as measured.inc has them.
// Most are a slope: the time that more of one thing adds, so that fixed costs drop out.
#include "clock.cuh"

static void print(const char *name, double value) {
    printf(".%s = %.3g,\n", name, value);
}

// Seconds for each unit of `job`'s argument.
template <class Job> static double slope(Job job, size_t few, size_t many) {
    return (seconds_of([&] { job(many); }) - seconds_of([&] { job(few); })) / double(many - few);
}

__global__ void nothing() {
}

__global__ void stream_through(const float4 *x, float4 *y) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float4 u = x[i], v = y[i];
    y[i] = make_float4(u.x + v.x, u.y + v.y, u.z + v.z, u.w + v.w);
}

// Each load's address depends on the one before, which is always 0.
__global__ void chase(int *cells, int stride, int loads) {
    size_t at = 0;
    for (int i = 0; i < loads; i++)
        at += stride + cells[at];
    cells[1] = at == 1;
}

// The same, past L1 and round one short course, which stays in L2 after the first lap.
__global__ void chase_laps(int *cells, int stride, int loads, int laps) {
    size_t at = 0;
    for (int lap = 0; lap < laps; lap++) {
        at = at == 1;
        for (int i = 0; i < loads; i++)
            at += stride + __ldcg(cells + at);
    }
    cells[1] = at == 1;
}

__global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;)
        continue;
}

template <class T> __global__ void count(T *total) {
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, 1);
}

__global__ void parent(int children, bool queued) {
    if (blockIdx.x * blockDim.x + threadIdx.x < children)
        nothing<<<1, 32, 0, queued ? 0 : cudaStreamFireAndForget>>>();
}

__global__ void lone_parent(int children) {
    while (children--)
        nothing<<<1, 32, 0, cudaStreamFireAndForget>>>();
}

static void kernels() {
    size_t vectors = 1 << 24;
    float4 *x = on_device<float4>(vectors), *y = on_device<float4>(vectors);
    print("cycle", slope([](size_t cycles) { spin<<<1, 1>>>(cycles); }, 1 << 16, 1 << 21));
    auto stream = [=](size_t n) { stream_through<<<n / 256, 256>>>(x, y); };
    print("dram_bandwidth", 3 * sizeof(float4) / slope(stream, vectors / 4, vectors));
    print("dram_latency", slope([=](size_t n) { chase<<<1, 1>>>((int *)x, 1024, n); }, 100, 2000));
    auto laps = [=](size_t n) { chase_laps<<<1, 1>>>((int *)x, 1024, 1000, n); };
    print("l2_latency", slope(laps, 1, 5) / 1000);
    print("block_start", slope([](size_t n) { nothing<<<n, 32>>>(); }, 1 << 16, 1 << 20));
    print("integer_atomic",
          slope([=](size_t warps) { count<<<warps / 8, 256>>>((int *)y); }, 1 << 16, 1 << 19));
    print("float_atomic",
          slope([=](size_t warps) { count<<<warps / 8, 256>>>((float *)y); }, 1 << 16, 1 << 19));
}

static void transfers() {
    size_t most = 16 << 20;
    char *device = on_device<char>(2 * most), *locked = pinned<char>(2 * most);
    char *plain = pageable<char>(most), *other = pageable<char>(most);
    auto speed = [=](void *to, void *from) {
        return 1 / slope([=](size_t n) { cudaMemcpy(to, from, n, cudaMemcpyDefault); }, 1, most);
    };
    cudaStream_t up = new_stream(), down = new_stream();
    auto both_ways = [=](size_t n) {
        cudaMemcpyAsync(device, locked, n, cudaMemcpyDefault, up);
        cudaMemcpyAsync(locked + most, device + most, n, cudaMemcpyDefault, down);
    };
    print("pinned_bandwidth", speed(device, locked));
    print("both_ways_bandwidth", 1 / slope(both_ways, 1, most));
    print("pageable_upload_bandwidth", speed(device, plain));
    print("pageable_download_bandwidth", speed(plain, device));
    print("host_copy_bandwidth", 1 / slope([=](size_t n) { memcpy(other, plain, n); }, 1, most));

    // Allocating and freeing each count as half.
    void *memory;
    print("device_allocation",
          seconds_of([&] { cudaMalloc(&memory, most), cudaFree(memory); }) / 2);
    print("pinning_per_byte",
          seconds_of([&] { cudaMallocHost(&memory, most), cudaFreeHost(memory); }) / 2 / most);
    print("registering_per_byte",
          seconds_of([&] { cudaHostRegister(plain, most, 0), cudaHostUnregister(plain); }) / 2 /
              most);
}

static void launches() {
    auto queue = [](size_t n) {
        while (n--)
            nothing<<<1, 32>>>();
    };
    print("launch_call", slope(queue, 10, 200));
    auto children = [](bool queued) {
        return [=](size_t n) { parent<<<(n + 255) / 256, 256>>>(n, queued); };
    };
    print("child_launch", slope(children(false), 128, 1024));
    print("child_start", slope(children(true), 16, 128));
    print("child_call", slope([](size_t n) { lone_parent<<<1, 1>>>(n); }, 16, 128));
    print("first_child", seconds_of([&] { children(false)(1); }) - seconds_of([&] { queue(1); }));
}

#if CUDART_VERSION >= 13000
static const cudaMemLocation DEVICE = {cudaMemLocationTypeDevice}, HOST = {cudaMemLocationTypeHost};
#else
static const int DEVICE = 0, HOST = cudaCpuDeviceId;
#endif

__global__ void look_at(float *values) {
    float *value = values + (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (*value < 0)
        *value = 0;
}

using Step = void (*)(char *start, size_t bytes);

// The median time of `job` on new managed memory, which the host has filled and `set_up` has had.
static double managed_seconds(Step set_up, Step job, size_t bytes) {
    std::vector<double> times;
    for (int call = 0; call < 7; call++) {
        char *start;
        require(cudaMallocManaged(&start, bytes));
        memset(start, 0, bytes);
        set_up(start, bytes);
        require(cudaDeviceSynchronize());
        auto began = std::chrono::steady_clock::now();
        job(start, bytes);
        require(cudaDeviceSynchronize());
        std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
        times.push_back(took.count());
        require(cudaFree(start));
    }
    return median(times);
}

static double managed_speed(Step set_up, Step job) {
    size_t few = 8 << 20, many = 64 << 20;
    return (many - few) / (managed_seconds(set_up, job, many) - managed_seconds(set_up, job, few));
}

static void managed() {
    Step leave = [](char *, size_t) {};
    Step up = [](char *at, size_t n) { cudaMemPrefetchAsync(at, n, DEVICE, 0); };
    Step down = [](char *at, size_t n) { cudaMemPrefetchAsync(at, n, HOST, 0); };
    Step kernel = [](char *at, size_t n) { look_at<<<n / 1024, 256>>>((float *)at); };
    Step host = [](char *at, size_t n) {
        for (size_t i = 0; i < n; i += 4096)
            (void)((volatile char *)at)[i];
    };
    Step read_mostly = [](char *at, size_t n) {
        cudaMemAdvise(at, n, cudaMemAdviseSetReadMostly, DEVICE);
    };
    Step map = [](char *at, size_t n) { cudaMemAdvise(at, n, cudaMemAdviseSetAccessedBy, DEVICE); };
    Step prefer_host = [](char *at, size_t n) {
        cudaMemAdvise(at, n, cudaMemAdviseSetPreferredLocation, HOST);
    };
    constexpr size_t PAGE = 64 << 10, PAGES = 256;
    Step up_by_pages = [](char *at, size_t n) {
        for (size_t i = 0; i < n; i += PAGE)
            cudaMemPrefetchAsync(at + i, PAGE, DEVICE, 0);
    };
    print("prefetch_up_bandwidth", managed_speed(leave, up));
    print("prefetch_down_bandwidth", managed_speed(up, down));
    print("prefetch_start", managed_seconds(leave, up_by_pages, PAGES * PAGE) / PAGES);
    print("device_fault_bandwidth", managed_speed(leave, kernel));
    print("device_fault_start",
          managed_seconds(leave, kernel, 1024) - managed_seconds(up, kernel, 1024));
    print("host_fault_bandwidth", managed_speed(up, host));
    print("host_fault_start", managed_seconds(up, host, 1024) - managed_seconds(leave, host, 1024));
    print("read_mostly_bandwidth", managed_speed(leave, read_mostly));
    print("mapping_bandwidth", managed_speed(leave, map));
    print("mapping_fault_bandwidth", managed_speed(prefer_host, kernel));
    print("remote_bandwidth", managed_speed(map, kernel));
}

int main() {
    cudaDeviceProp device;
    require(cudaGetDeviceProperties(&device, 0));
    printf("/* Measured on an %s by benchmarks/timing/run calibrate. */\n", device.name);
    kernels();
    transfers();
    launches();
    managed();
}
