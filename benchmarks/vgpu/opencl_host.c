/* Runs one of kernels.cl, which it reads from stdin, as kernels.cu's main runs its own. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "workloads.h"

static void require(cl_int status) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", status);
        exit(3);
    }
}

static cl_kernel compile(cl_context context, const char *name) {
    static char text[1 << 14];
    size_t length = fread(text, 1, sizeof text, stdin);
    char options[64];
    snprintf(options, sizeof options, "-DBLOCK=%d -DRADIUS=%d -DTILE=%d", BLOCK, RADIUS, TILE);
    cl_program program =
        clCreateProgramWithSource(context, 1, &(const char *){text}, &length, NULL);
    require(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return clCreateKernel(program, name, NULL);
}

int main(int argc, char **argv) {
    Workload work = workload_from(argc, argv);
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    require(clGetPlatformIDs(1, &platform, NULL));
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = compile(context, argv[1]);

    size_t bytes = work.count * sizeof(Element);
    double start = processor_seconds();
    cl_mem buffers[3];
    for (cl_uint i = 0; i < 3; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
        require(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    }
    require(clSetKernelArg(kernel, 3, sizeof work.n, &work.n));
    require(clEnqueueWriteBuffer(queue, buffers[0], CL_TRUE, 0, bytes, work.a, 0, NULL, NULL));
    require(clEnqueueWriteBuffer(queue, buffers[1], CL_TRUE, 0, bytes, work.b, 0, NULL, NULL));
    const size_t all[] = {(size_t)work.n, (size_t)work.n};
    const size_t group[] = {work.kernel == MATMUL ? TILE : BLOCK, TILE};
    require(clEnqueueNDRangeKernel(queue, kernel, work.kernel == MATMUL ? 2 : 1, NULL, all, group,
                                   0, NULL, NULL));
    require(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, bytes, work.out, 0, NULL, NULL));
    return workload_finish(&work, processor_seconds() - start);
}
