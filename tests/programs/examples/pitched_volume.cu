// Pasting a box into a pitched volume, projecting it to a pitched image, and cropping that.
#include "example.cuh"

constexpr int nx = 21, ny = 9, nz = 5, box = 4;

__global__ void project(cudaPitchedPtr volume, int *image, size_t pitch) {
    int x = threadIdx.x, y = threadIdx.y, sum = 0;
    for (int z = 0; z < nz; z++)
        sum += ((short *)((char *)volume.ptr + (z * volume.ysize + y) * volume.pitch))[x];
    ((int *)((char *)image + y * pitch))[x] = sum;
}

int main() {
    cudaPitchedPtr volume;
    cudaExtent extent = make_cudaExtent(nx * sizeof(short), ny, nz);
    CHECK(cudaMalloc3D(&volume, extent));
    CHECK(cudaMemset3D(volume, 1, extent));

    short cube[box * box * box];
    for (int i = 0; i < box * box * box; i++)
        cube[i] = noise(i) % 1000;
    cudaMemcpy3DParms paste = {};
    paste.srcPtr = make_cudaPitchedPtr(cube, box * sizeof(short), box, box);
    paste.dstPtr = volume;
    paste.dstPos = make_cudaPos(7 * sizeof(short), 3, 1);
    paste.extent = make_cudaExtent(box * sizeof(short), box, box);
    paste.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&paste));

    int *image, crop[6][5];
    size_t pitch;
    CHECK(cudaMallocPitch(&image, &pitch, nx * sizeof(int), ny));
    project<<<1, dim3(nx, ny)>>>(volume, image, pitch);
    CHECK(cudaMemset2DAsync(image + 9, pitch, 0, sizeof(int), 5));
    CHECK(cudaMemcpy2D(crop, sizeof crop[0], (char *)(image + 6) + 2 * pitch, pitch, sizeof crop[0],
                       6, cudaMemcpyDeviceToHost));
    for (const int *row : crop)
        printf("%d %d %d %d %d\n", row[0], row[1], row[2], row[3], row[4]);
    CHECK(cudaFree(image));
    CHECK(cudaFree(volume.ptr));
    return 0;
}
