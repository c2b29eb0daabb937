/* The API's ways to get, describe and release memory. */
#include <string.h>

#include "vgpu/cudart/cudart.h"

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    return ASK_FOR(devPtr, REQUEST_ALLOCATE, .size = size);
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
    return ASK_FOR(ptr, REQUEST_ALLOCATE_PINNED, .size = size);
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags) {
    return ASK_FOR(pHost, REQUEST_ALLOCATE_PINNED, .size = size, .flags = flags);
}

cudaError_t cudaMallocManaged(void **devPtr, size_t size, unsigned flags) {
    return ASK_FOR(devPtr, REQUEST_ALLOCATE_MANAGED, .size = size, .flags = flags);
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height) {
    if (!devPtr || !pitch)
        return ASK(REQUEST_ALLOCATE_ROWS, .refusal = cudaErrorInvalidValue);
    struct cudaPitchedPtr rows = {*devPtr, *pitch};
    cudaError_t status = ASK_FOR(&rows, REQUEST_ALLOCATE_ROWS, .extent = {width, height, 1});
    *devPtr = rows.ptr;
    *pitch = rows.pitch;
    return status;
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitchedDevPtr, struct cudaExtent extent) {
    return ASK_FOR(pitchedDevPtr, REQUEST_ALLOCATE_ROWS, .extent = extent);
}

cudaError_t cudaFree(void *devPtr) {
    return ASK(REQUEST_FREE, .address = NUMBER(devPtr));
}

cudaError_t cudaFreeHost(void *ptr) {
    return ASK(REQUEST_FREE_PINNED, .address = NUMBER(ptr));
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags) {
    (void)flags;
    link_lock();
    cudaError_t status = ASK(REQUEST_REGISTER, .address = NUMBER(ptr), .size = size);
    if (status == cudaSuccess)
        regions_add((Region){NUMBER(ptr), NUMBER(ptr) + size});
    link_unlock();
    return status;
}

cudaError_t cudaHostUnregister(void *ptr) {
    link_lock();
    cudaError_t status = ASK(REQUEST_UNREGISTER, .address = NUMBER(ptr));
    if (status == cudaSuccess)
        regions_remove(NUMBER(ptr));
    link_unlock();
    return status;
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned flags) {
    (void)flags;
    return ASK_FOR(pDevice, REQUEST_DEVICE_POINTER, .address = NUMBER(pHost));
}

cudaError_t cudaHostGetFlags(unsigned *pFlags, void *pHost) {
    return ASK_FOR(pFlags, REQUEST_HOST_FLAGS, .address = NUMBER(pHost));
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr) {
    return ASK_FOR(attributes, REQUEST_POINTER_ATTRIBUTES, .address = NUMBER(ptr));
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol) {
    return ASK_FOR(devPtr, REQUEST_SYMBOL_ADDRESS, .address = NUMBER(symbol));
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    return ASK_FOR(size, REQUEST_SYMBOL_SIZE, .address = NUMBER(symbol));
}

/* ---- Pools. */

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream) {
    return ASK_FOR(devPtr, REQUEST_ALLOCATE_IN_STREAM, .size = size, .stream = NUMBER(hStream));
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream) {
    return ASK_FOR(ptr, REQUEST_ALLOCATE_IN_STREAM, .refusal = refuse_unless(memPool != NULL),
                   .size = size, .stream = NUMBER(stream), .handle = NUMBER(memPool));
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream) {
    return ASK(REQUEST_FREE_IN_STREAM, .address = NUMBER(devPtr), .stream = NUMBER(hStream));
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *memPool, const struct cudaMemPoolProps *poolProps) {
    if (!poolProps)
        return ASK(REQUEST_POOL_CREATE, .refusal = cudaErrorInvalidValue);
    bool is_on_device = poolProps->location.type == cudaMemLocationTypeDevice;
    return ASK_FOR(memPool, REQUEST_POOL_CREATE, .side.type = (int)poolProps->location.type,
                   .ordinal = is_on_device ? poolProps->location.id : 0);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
    return ASK(REQUEST_POOL_DESTROY, .handle = NUMBER(memPool));
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int device) {
    return ASK_FOR(memPool, REQUEST_POOL_DEFAULT, .ordinal = device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int device) {
    return ASK_FOR(memPool, REQUEST_POOL_CURRENT, .ordinal = device);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool) {
    return ASK(REQUEST_POOL_CHOOSE, .ordinal = device, .handle = NUMBER(memPool));
}

static size_t pool_attribute_size(enum cudaMemPoolAttr attribute) {
    return attribute < cudaMemPoolAttrReleaseThreshold ? sizeof(int) : sizeof(uint64_t);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value) {
    uint64_t wide = 0;
    if (value)
        memcpy(&wide, value, pool_attribute_size(attr));
    return ASK(REQUEST_POOL_SET, .refusal = refuse_unless(value != NULL), .handle = NUMBER(memPool),
               .setting = (int32_t)attr, .size = wide);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value) {
    Request request = {REQUEST_POOL_GET, .handle = NUMBER(memPool), .setting = (int32_t)attr};
    return api_ask_for(&request, __func__, value, pool_attribute_size(attr));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, size_t minBytesToKeep) {
    (void)minBytesToKeep;
    return ASK(REQUEST_POOL_TRIM, .handle = NUMBER(memPool));
}

/* Every GPU may use every pool's memory already. */
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const struct cudaMemAccessDesc *descList,
                                 size_t count) {
    return ASK(REQUEST_POOL_TRIM, .refusal = refuse_unless(descList || count == 0),
               .handle = NUMBER(memPool));
}

/* ---- Managed memory. */

static cudaError_t prefetch(const void *pointer, size_t size, RequestSide side,
                            cudaStream_t stream) {
    Request request = {REQUEST_PREFETCH, .address = NUMBER(pointer), .size = size,
                       .stream = NUMBER(stream), .side = side};
    return api_ask(&request, "cudaMemPrefetchAsync", NULL, 0);
}

static cudaError_t advise(const void *pointer, size_t size, enum cudaMemoryAdvise advice,
                          RequestSide side) {
    Request request = {REQUEST_ADVISE, .address = NUMBER(pointer), .size = size,
                       .setting = (int32_t)advice, .side = side};
    return api_ask(&request, "cudaMemAdvise", NULL, 0);
}

#if CUDART_VERSION < 13000
static RequestSide side_of(int device) {
    return (RequestSide){device == cudaCpuDeviceId ? SIDE_LAST : SIDE_DEVICE, device};
}

cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, int dstDevice,
                                 cudaStream_t stream) {
    return prefetch(devPtr, count, side_of(dstDevice), stream);
}

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, enum cudaMemoryAdvise advice,
                          int device) {
    return advise(devPtr, count, advice, side_of(device));
}
#endif

EXPORT_AS(NEWER_FORM("cudaMemPrefetchAsync", "_v2"), cudaError_t, prefetch_with_side,
          const void *pointer, size_t size, RequestSide side, unsigned flags, cudaStream_t stream) {
    (void)flags;
    return prefetch(pointer, size, side, stream);
}

EXPORT_AS(NEWER_FORM("cudaMemAdvise", "_v2"), cudaError_t, advise_with_side, const void *pointer,
          size_t size, enum cudaMemoryAdvise advice, RequestSide side) {
    return advise(pointer, size, advice, side);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length,
                                     unsigned flags) {
    (void)flags;
    return ASK(REQUEST_ATTACH, .address = NUMBER(devPtr), .size = length, .stream = NUMBER(stream));
}

/* Elements of the array that the answer does not fill are set to cudaInvalidDeviceId. */
cudaError_t cudaMemRangeGetAttribute(void *data, size_t dataSize,
                                     enum cudaMemRangeAttribute attribute, const void *devPtr,
                                     size_t count) {
    int values[MOST_GPUS + 1];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = cudaInvalidDeviceId;
    bool is_valid = data && dataSize > 0 && dataSize % sizeof(int) == 0;
    cudaError_t status =
        ASK_FOR(&values, REQUEST_RANGE_ATTRIBUTE, .refusal = refuse_unless(is_valid),
                .setting = (int32_t)attribute, .address = NUMBER(devPtr), .size = count);
    for (size_t i = 0; status == cudaSuccess && is_valid && i < dataSize / sizeof(int); i++)
        ((int *)data)[i] = i < COUNT_OF(values) ? values[i] : cudaInvalidDeviceId;
    return status;
}

cudaError_t cudaMemRangeGetAttributes(void **data, size_t *dataSizes,
                                      enum cudaMemRangeAttribute *attributes, size_t numAttributes,
                                      const void *devPtr, size_t count) {
    cudaError_t status = cudaSuccess;
    for (size_t i = 0; status == cudaSuccess && i < numAttributes; i++)
        status = cudaMemRangeGetAttribute(data[i], dataSizes[i], attributes[i], devPtr, count);
    return status;
}
