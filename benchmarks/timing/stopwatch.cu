// stopwatch PART LIBRARY...: times each library's PART at the lab's timed size, in turns, as the
// grader does but without its checks. It prints "NAME SECONDS" for each, and for the ceilings.
#include <dlfcn.h>

#include <functional>
#include <string>

#include "clock.cuh"

using Job = std::function<void()>;

struct Workload {
    std::function<Job(void *part)> call;
    std::vector<std::pair<std::string, Job>> ceilings;
};

template <class... Arguments> static auto calling(Arguments... arguments) {
    return [=](void *part) -> Job {
        return [=] { require(((cudaError_t(*)(Arguments...))part)(arguments...)); };
    };
}

template <class T> static T *uploaded(const std::vector<T> &values) {
    T *device = on_device<T>(values.size());
    require(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
    return device;
}

static float *random_floats(size_t count) {
    std::vector<float> values(count);
    for (float &value : values)
        value = 1 + 99 * drand48();
    return uploaded(values);
}

// A device-to-device copy that reads and writes `traffic` bytes in all.
static Job device_copy(size_t traffic) {
    float *from = random_floats(traffic / 8), *to = on_device<float>(traffic / 8);
    return [=] { cudaMemcpy(to, from, traffic / 2, cudaMemcpyDeviceToDevice); };
}

static Workload diffuse() {
    size_t n = 1 << 22, bytes = n * sizeof(float);
    float *in = pageable<float>(n), *out = pageable<float>(n), *device = on_device<float>(n);
    Job copies = [=] {
        cudaMemcpy(device, in, bytes, cudaMemcpyHostToDevice);
        cudaMemcpy(out, device, bytes, cudaMemcpyDeviceToHost);
    };
    return {calling(in, out, n, 16), {{"copy", copies}}};
}

static Workload stretch_keys() {
    size_t n = 1 << 23, bytes = n * sizeof(unsigned);
    unsigned *keys = pinned<unsigned>(n), *digests = pinned<unsigned>(n);
    unsigned *work = on_device<unsigned>(2 * n);
    for (size_t i = 0; i < n; i++)
        keys[i] = lrand48() % (1 << 14);
    cudaStream_t up = new_stream(), down = new_stream();
    Job copies = [=] {
        cudaMemcpyAsync(work, keys, bytes, cudaMemcpyHostToDevice, up);
        cudaMemcpyAsync(digests, work + n, bytes, cudaMemcpyDeviceToHost, down);
    };
    return {calling(keys, digests, work, n, 1024), {{"copy", copies}}};
}

static Workload render_stars() {
    int side = 2048, count = 64;
    float *stars = pageable<float>(4 * count), *image = on_device<float>(side * side);
    for (float *star = stars; star < stars + 4 * count; star += 4) {
        float spread = side * (0.05 + 0.25 * drand48());
        star[0] = side * drand48();
        star[1] = side * drand48();
        star[2] = 1 / (spread * spread);
        star[3] = 1 + 9 * drand48();
    }
    Job fill = [=] { cudaMemset(image, 0, side * side * sizeof(float)); };
    return {calling(stars, count, image, side, side), {{"fill", fill}}};
}

// The best kernel without children that we know: a few blocks for each row.
__global__ void flat_ramps(float *values, const int *offsets, const float *starts,
                           const float *steps) {
    int r = blockIdx.y, first = offsets[r], length = offsets[r + 1] - first;
    float start = starts[r], step = steps[r];
    for (int k = blockIdx.x * blockDim.x + threadIdx.x; k < length; k += gridDim.x * blockDim.x)
        values[first + k] = start + k * step;
}

static Workload fill_ramps() {
    int rows = 1024;
    std::vector<int> lengths(rows), ends = {0};
    for (int r = 0; r < rows; r++)
        lengths[r] = r < 128 ? 100000 + lrand48() % 25000 : lrand48() % 4 ? 1 + lrand48() % 16 : 0;
    for (int r = 0; r < rows; r++) {
        std::swap(lengths[r], lengths[r + lrand48() % (rows - r)]);
        ends.push_back(ends.back() + lengths[r]);
    }
    float *values = on_device<float>(ends.back()), *starts = random_floats(rows);
    int *offsets = uploaded(ends);
    Job flat = [=] { flat_ramps<<<dim3(8, rows), 256>>>(values, offsets, starts, starts); };
    Job fill = [=] { cudaMemset(values, 0, ends.back() * sizeof(float)); };
    return {calling(values, offsets, starts, starts, rows), {{"flat", flat}, {"fill", fill}}};
}

static Workload workload_of(const std::string &part) {
    size_t n = 1 << 25;
    if (part == "saxpy")
        return {calling(0.5f, random_floats(n), random_floats(n), n),
                {{"copy", device_copy(12 * n)}}};
    if (part == "stencil_1d")
        return {calling(random_floats(n), on_device<int>(n), n, 16),
                {{"copy", device_copy(8 * n)}}};
    if (part == "diffuse_rows")
        return {calling(random_floats(n / 2), on_device<float>(n / 2), 1 << 16, 256, 16),
                {{"copy", device_copy(4 * n)}}};
    return part == "diffuse"        ? diffuse()
           : part == "stretch_keys" ? stretch_keys()
           : part == "render_stars" ? render_stars()
                                    : fill_ramps();
}

int main(int argc, char **argv) {
    Workload workload = workload_of(argv[1]);
    auto jobs = workload.ceilings;
    for (int i = 2; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        void *part = library ? dlsym(library, argv[1]) : nullptr;
        if (!part)
            return fprintf(stderr, "%s\n", dlerror()), 3;
        jobs.push_back({argv[i], workload.call(part)});
    }
    std::vector<std::vector<double>> times(jobs.size());
    for (int round = 0; round < 3; round++)
        for (size_t i = 0; i < jobs.size(); i++)
            times[i].push_back(seconds_of(jobs[i].second));
    for (size_t i = 0; i < jobs.size(); i++)
        printf("%s %.4g\n", jobs[i].first.c_str(), median(times[i]));
}
