/* The spellings of cudaMemcpy and cudaMemset. */
#include "vgpu/cudart/cudart.h"

static Request rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                    size_t height, enum cudaMemcpyKind kind) {
    return (Request){REQUEST_COPY, .copy.box = {.dstPtr = {to, to_pitch},
                                                .srcPtr = {(void *)from, from_pitch},
                                                .extent = {width, height, 1},
                                                .kind = kind}};
}

Request copies_line(void *to, const void *from, size_t size, enum cudaMemcpyKind kind) {
    return rows(to, size, from, size, size, 1, kind);
}

/* Null parameters must be refused. They are sent as a box with an array that cannot exist, which
 * the device refuses. */
Request copies_box(const struct cudaMemcpy3DParms *parameters) {
    Request request = {REQUEST_COPY_BOX, .copy.box.srcArray = pointer_at(1)};
    if (parameters)
        request.copy.box = *parameters;
    return request;
}

static Request with_symbol(Request request, Operation operation, const void *symbol,
                           size_t offset) {
    request.operation = operation;
    request.address = NUMBER(symbol);
    request.size = offset;
    return request;
}

Request copies_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                         enum cudaMemcpyKind kind) {
    return with_symbol(copies_line(NULL, from, size, kind), REQUEST_COPY_TO_SYMBOL, symbol, offset);
}

Request copies_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                           enum cudaMemcpyKind kind) {
    return with_symbol(copies_line(to, NULL, size, kind), REQUEST_COPY_FROM_SYMBOL, symbol, offset);
}

Request copies_fill_rows(void *to, size_t pitch, int value, size_t width, size_t height) {
    return (Request){
        REQUEST_FILL, .value = value,
        .copy.box = {.dstPtr = {to, height == 1 ? width : pitch}, .extent = {width, height, 1}}};
}

static Request fill_box(struct cudaPitchedPtr volume, int value, struct cudaExtent extent) {
    return (Request){REQUEST_FILL_BOX, .value = value,
                     .copy.box = {.dstPtr = volume, .extent = extent}};
}

/* The bytes from `pointer` to the end of its block or variable; 0 if that is not known. */
static uint64_t room_at(const void *pointer, uint32_t *place) {
    *place = ROOM_IN_HEAP;
    uint64_t room = host_heap_room(pointer);
    if (room)
        return room;
    *place = ROOM_IN_FRAME;
    room = host_stack_room(pointer);
    if (room)
        return room;
    *place = ROOM_IN_STATIC;
    return host_static_room(pointer);
}

void copies_measure_room(RequestCopy *copy) {
    copy->to_room = room_at(copy->box.dstPtr.ptr, &copy->to_place);
    copy->from_room = room_at(copy->box.srcPtr.ptr, &copy->from_place);
}

cudaError_t copies_issue(const char *call, Request request) {
    copies_measure_room(&request.copy);
    return api_ask(&request, call, NULL, 0);
}

cudaError_t copies_issue_async(const char *call, Request request, cudaStream_t stream) {
    request.stream = NUMBER(stream);
    request.copy.is_async = true;
    return copies_issue(call, request);
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind) {
    return copies_issue(__func__, copies_line(dst, src, count, kind));
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return copies_issue_async(__func__, copies_line(dst, src, count, kind), stream);
}

static Request between_peers(Request request, int to_gpu, int from_gpu) {
    request.copy.box.kind = cudaMemcpyDeviceToDevice;
    request.copy.is_between_peers = true;
    request.ordinal = to_gpu;
    request.value = from_gpu;
    return request;
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count) {
    Request request = copies_line(dst, src, count, cudaMemcpyDefault);
    return copies_issue(__func__, between_peers(request, dstDevice, srcDevice));
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream) {
    Request request = copies_line(dst, src, count, cudaMemcpyDefault);
    return copies_issue_async(__func__, between_peers(request, dstDevice, srcDevice), stream);
}

static Request box_between_peers(const struct cudaMemcpy3DPeerParms *p) {
    if (!p)
        return copies_box(NULL);
    struct cudaMemcpy3DParms box = {p->srcArray, p->srcPos, p->srcPtr, p->dstArray,
                                    p->dstPos,   p->dstPtr, p->extent};
    return between_peers(copies_box(&box), p->dstDevice, p->srcDevice);
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *p) {
    return copies_issue(__func__, box_between_peers(p));
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *p, cudaStream_t stream) {
    return copies_issue_async(__func__, box_between_peers(p), stream);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind) {
    return copies_issue(__func__, rows(dst, dpitch, src, spitch, width, height, kind));
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return copies_issue_async(__func__, rows(dst, dpitch, src, spitch, width, height, kind),
                              stream);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *p) {
    return copies_issue(__func__, copies_box(p));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t stream) {
    return copies_issue_async(__func__, copies_box(p), stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               enum cudaMemcpyKind kind) {
    return copies_issue(__func__, copies_to_symbol(symbol, src, count, offset, kind));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copies_issue_async(__func__, copies_to_symbol(symbol, src, count, offset, kind), stream);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 enum cudaMemcpyKind kind) {
    return copies_issue(__func__, copies_from_symbol(dst, symbol, count, offset, kind));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copies_issue_async(__func__, copies_from_symbol(dst, symbol, count, offset, kind),
                              stream);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count) {
    return copies_issue(__func__, copies_fill_rows(devPtr, count, value, count, 1));
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
    return copies_issue_async(__func__, copies_fill_rows(devPtr, count, value, count, 1), stream);
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height) {
    return copies_issue(__func__, copies_fill_rows(devPtr, pitch, value, width, height));
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return copies_issue_async(__func__, copies_fill_rows(devPtr, pitch, value, width, height),
                              stream);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pitchedDevPtr, int value, struct cudaExtent extent) {
    return copies_issue(__func__, fill_box(pitchedDevPtr, value, extent));
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pitchedDevPtr, int value,
                              struct cudaExtent extent, cudaStream_t stream) {
    return copies_issue_async(__func__, fill_box(pitchedDevPtr, value, extent), stream);
}
