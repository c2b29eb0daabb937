// Pitched and 3D allocations, copies and fills, and the runtime's answers at their edges.
// finds: invalid-copy byte-fill
#include "show.cuh"

constexpr size_t WIDTH = 100, HEIGHT = 6, DEPTH = 4;

static unsigned char host[DEPTH][HEIGHT][WIDTH];
static cudaPitchedPtr volume, other;

__global__ void add_position(cudaPitchedPtr v) {
    char *row = (char *)v.ptr + (blockIdx.y * v.ysize + blockIdx.x) * v.pitch;
    row[threadIdx.x] += threadIdx.x + 3 * blockIdx.x + 5 * blockIdx.y;
}

static void print_volume() {
    static unsigned char whole[DEPTH * HEIGHT * 512];
    cudaMemcpy(whole, volume.ptr, sizeof whole, cudaMemcpyDeviceToHost);
    printf("    volume %08x, host %08x\n", checksum(whole, sizeof whole),
           checksum(host, sizeof host));
}

#define STEP(...) (CALL(__VA_ARGS__), print_volume())

static cudaError_t copy(cudaPitchedPtr to, cudaPos at, cudaPitchedPtr from, cudaPos start,
                        cudaExtent extent, cudaMemcpyKind kind = cudaMemcpyDefault) {
    cudaMemcpy3DParms parameters = {};
    parameters.dstPtr = to;
    parameters.dstPos = at;
    parameters.srcPtr = from;
    parameters.srcPos = start;
    parameters.extent = extent;
    parameters.kind = kind;
    return cudaMemcpy3D(&parameters);
}

static void pitches() {
    for (size_t width : {0, 1, 512, 513, 5000}) {
        void *rows = host;
        size_t pitch = 77;
        CALL(cudaMallocPitch(&rows, &pitch, width, 3));
        printf("width %zu: pitch %zu, null %d\n", width, pitch, !rows);
        cudaFree(rows);
    }
    cudaPitchedPtr empty = {};
    CALL(cudaMalloc3D(&empty, {100, 0, 4}));
    printf("null %d, pitch %zu, %zu x %zu\n", !empty.ptr, empty.pitch, empty.xsize, empty.ysize);
}

static void planes(char *rows, size_t pitch) {
    const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
    STEP(cudaMemcpy2D(rows, pitch, host, WIDTH, WIDTH, 24, up));
    STEP(cudaMemset2D(rows + pitch + 3, pitch, 0x1ab, 7, 5));
    STEP(cudaMemcpy2D(rows + 200, pitch, rows + 1, 2 * pitch, 9, 12, cudaMemcpyDeviceToDevice));
    STEP(cudaMemcpy2DAsync(&host[1][0][5], WIDTH, rows, pitch, 20, 7, down));
    STEP(cudaMemcpy2D(rows, 101, host, 50, 33, 8, up));
    STEP(cudaMemcpy2D(host[3], WIDTH, host, 10, 10, 3, cudaMemcpyHostToHost));
    STEP(cudaMemcpy2D(rows, pitch, host, 25, WIDTH, 6, up));
    STEP(cudaMemcpy2D(rows, 25, host, WIDTH, WIDTH, 6, up));
    STEP(cudaMemcpy2D(rows, 25, host, WIDTH, WIDTH, 1, up));
    STEP(cudaMemcpy2D(rows, 0, host, 0, WIDTH, 1, up));
    STEP(cudaMemcpy2D(rows, 25, host, WIDTH, WIDTH, 0, up));
    STEP(cudaMemcpy2D(rows, 0, host, 0, 0, 6, up));
    STEP(cudaMemcpy2D(rows, pitch, host, 10, 10, 25, up));
    STEP(cudaMemcpy2D(rows, pitch, host, WIDTH, WIDTH, 6, down));
    STEP(cudaMemset2D(rows, 25, 1, WIDTH, 6));
    STEP(cudaMemset2D(rows, 25, 2, WIDTH, 1));
    STEP(cudaMemset2D(rows, 101, 3, 50, 6));
    STEP(cudaMemset2D(rows, pitch, 4, 0, 6));
    STEP(cudaMemset2D(rows, pitch, 5, WIDTH, 25));
    STEP(cudaMemset2D(rows + 500, pitch, 6, 12, 24));
    STEP(cudaMemset2D(host, WIDTH, 7, WIDTH, 6));
    STEP(cudaMemset2D(nullptr, 0, 8, 0, 0));
}

static void volumes() {
    cudaPitchedPtr dense = make_cudaPitchedPtr(host, WIDTH, WIDTH, HEIGHT);
    STEP(cudaMemset3D(volume, 0, {512, HEIGHT, DEPTH}));
    STEP(copy(volume, {}, dense, {}, {WIDTH, HEIGHT, DEPTH}, cudaMemcpyHostToDevice));
    add_position<<<dim3(HEIGHT, DEPTH), WIDTH>>>(volume);
    STEP(copy(other, {}, volume, {}, {WIDTH, HEIGHT, DEPTH}, cudaMemcpyDeviceToDevice));
    STEP(copy(volume, {4, 1, 2}, other, {9, 2, 1}, {30, 3, 2}));
    STEP(copy(dense, {1, 2, 1}, volume, {2, 0, 0}, {50, 4, 3}, cudaMemcpyDeviceToHost));
    STEP(cudaMemset3D(volume, 9, {10, 2, 3}));
    STEP(copy(volume, {}, dense, {}, {WIDTH, HEIGHT, 0}));
    STEP(copy(volume, {}, dense, {}, {WIDTH + 1, 2, 2}));
    STEP(copy(volume, {}, dense, {1, 0, 0}, {WIDTH, 2, 2}));
    STEP(copy(volume, {500, 0, 0}, dense, {}, {20, 2, 2}));
    STEP(copy(volume, {200, 0, 0}, dense, {}, {20, 2, 2}));
    STEP(copy(volume, {}, dense, {}, {10, HEIGHT + 1, 2}));
    STEP(copy(volume, {}, dense, {}, {10, HEIGHT + 1, 1}));
    STEP(copy(volume, {0, 5, 0}, dense, {}, {10, 2, 2}));
    STEP(copy(volume, {0, 0, 3}, dense, {}, {10, 2, 2}));
    STEP(copy(volume, {}, {host, WIDTH, 25, HEIGHT}, {}, {WIDTH, 2, 2}));
    STEP(copy(volume, {}, {host, WIDTH, WIDTH, 0}, {}, {WIDTH, 3, 1}));
    STEP(copy(volume, {}, {host, WIDTH, WIDTH, 0}, {}, {WIDTH, 3, 2}));
    STEP(copy(volume, {}, {}, {}, {10, 2, 2}));
    STEP(copy(volume, {}, dense, {}, {10, 2, 2}, cudaMemcpyDeviceToHost));
    STEP(cudaMemset3D(volume, 1, {513, 2, 2}));
    STEP(cudaMemset3D(volume, 2, {200, 2, 2}));
    STEP(cudaMemset3D(volume, 3, {10, HEIGHT + 1, 2}));
    STEP(cudaMemset3D(volume, 4, {10, HEIGHT + 1, 1}));
    STEP(cudaMemset3D(volume, 5, {10, HEIGHT, DEPTH + 1}));
    STEP(cudaMemset3D(volume, 6, {10, 2, 0}));
}

int main() {
    for (size_t i = 0; i < sizeof host; i++)
        ((unsigned char *)host)[i] = mix(i);
    pitches();
    CALL(cudaMalloc3D(&volume, {WIDTH, HEIGHT, DEPTH}));
    printf("pitch %zu, %zu x %zu\n", volume.pitch, volume.xsize, volume.ysize);
    cudaMalloc3D(&other, {600, HEIGHT + 1, DEPTH});
    cudaMemset(volume.ptr, 0, volume.pitch * HEIGHT * DEPTH);
    planes((char *)volume.ptr, volume.pitch);
    volumes();
    cudaFree(volume.ptr);
    cudaFree(other.ptr);
    return 0;
}
