/* CUDA arrays. Each is an ordinary allocation with its rows packed, whose address the program never
 * learns, so copies and kernels use it as they do any other memory. */
#include <stdlib.h>

#include "vgpu/device/services.h"
#include "vgpu/device/textures.h"

/* An array's handle is an address in a range that holds no memory. */
static const uint64_t ARRAY_HANDLES = (uint64_t)0x49 << WINDOW_BITS;

enum {
    HANDLE_SPACING = 16,
    KNOWN_FLAGS =
        cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather,
    /* An H100's limits. */
    MOST_WIDTH = 131072,
    MOST_HEIGHT = 65536,
    MOST_IN_3D = 16384,
    MOST_IN_LAYER = 32768,
    MOST_LAYERS = 2048,
};

void texture_tables_free(TextureTables *tables) {
    free(tables->arrays.items);
    free(tables->settings.items);
}

cudaError_t arrays_read_format(Device *device, struct cudaChannelFormatDesc description,
                               TexelFormat *format) {
    if (description.f > cudaChannelFormatKindNone)
        report_unsupported(&device->report, "a compressed, planar or normalised channel format",
                           device->call.origin);
    int bits = description.x;
    bool has_four = description.z != 0 || description.w != 0;
    bool has_two = has_four || description.y != 0;
    bool are_alike = (!has_two || description.y == bits) &&
                     (!has_four || (description.z == bits && description.w == bits));
    bool is_size_known =
        bits == 32 || bits == 16 || (bits == 8 && description.f != cudaChannelFormatKindFloat);
    if (!are_alike || !is_size_known || (unsigned)description.f > cudaChannelFormatKindFloat)
        return refuse(device, cudaErrorInvalidChannelDescriptor, FINDING_REFUSED_CALL, NULL,
                      "a texel has 1, 2 or 4 channels, all of 8, 16 or 32 bits: keep a `float3` in "
                      "a `float4`, and a `double` in an `int2`",
                      "`%s` is given a channel format that no texture can have", device->call.name);
    uint32_t channels = has_two ? 2 : 1;
    if (has_four)
        channels = 4;
    *format = (TexelFormat){(ChannelKind)description.f, channels, (uint32_t)bits / 8};
    return cudaSuccess;
}

static Geometry geometry_of(ArrayShape shape) {
    Geometry geometry = {.axes = shape.extent.height ? 2 : 1,
                         .is_layered = shape.flags & cudaArrayLayered,
                         .is_cube = shape.flags & cudaArrayCubemap};
    if (shape.extent.depth && !geometry.is_layered && !geometry.is_cube)
        geometry.axes = 3;
    return geometry;
}

/* Null if there is nothing wrong with it. */
static const char *fault_of_shape(ArrayShape shape) {
    struct cudaExtent size = shape.extent;
    Geometry geometry = geometry_of(shape);
    size_t faces = geometry.is_cube ? CUBE_FACES : 1;
    size_t longest = MAX_OF(size.width, size.height);
    bool gathers = shape.flags & cudaArrayTextureGather;
    if (shape.flags & ~(unsigned)KNOWN_FLAGS)
        return "flags that do not exist";
    if (!size.width || (geometry.axes == 3 && !size.height) || (geometry.is_layered && !size.depth))
        return "a size of 0 along an axis that it needs";
    if (geometry.is_cube && (size.width != size.height || size.depth % faces != 0 ||
                             (!geometry.is_layered && size.depth != faces)))
        return "a cubemap that is not made of six squares";
    if (gathers && (!size.height || size.depth))
        return "`cudaArrayTextureGather` for an array that is not 2D";
    bool fits = size.width <= MOST_WIDTH && size.height <= MOST_HEIGHT;
    if (geometry.axes == 3)
        fits = MAX_OF(longest, size.depth) <= MOST_IN_3D;
    else if (size.depth || gathers)
        fits = longest <= MOST_IN_LAYER && size.depth / faces <= MOST_LAYERS;
    return fits ? NULL : "a size beyond the device's limits";
}

cudaError_t serve_array_create(Device *device, const Request *request) {
    CudaArray array = {request->array};
    struct cudaExtent size = array.shape.extent;
    Texels *texels = &array.texels;
    cudaError_t status = arrays_read_format(device, array.shape.format, &texels->format);
    if (status != cudaSuccess)
        return status;
    const char *fault = fault_of_shape(array.shape);
    if (fault)
        return refuse(device, cudaErrorInvalidValue, FINDING_REFUSED_CALL, NULL,
                      "an array's size counts texels, not bytes, and is 0 along any axis that the "
                      "array does not have",
                      "`%s` is given %s", device->call.name, fault);
    texels->geometry = geometry_of(array.shape);
    texels->sizes[0] = (uint32_t)size.width;
    texels->sizes[1] = (uint32_t)MAX_OF(size.height, 1);
    texels->sizes[2] = (uint32_t)MAX_OF(size.depth, 1);
    texels->pitch = size.width * texel_bytes(texels->format);
    status =
        allocation_serve(device, MEMORY_DEVICE, texels->pitch * texels->sizes[1] * texels->sizes[2],
                         &array.allocation);
    if (status != cudaSuccess)
        return status;
    array.allocation->is_array = true;
    texels->address = array.allocation->address;
    ARRAY_PUSH(device->textures.arrays, array);
    return ANSWER(device, uint64_t,
                  ARRAY_HANDLES + (device->textures.arrays.count - 1) * HANDLE_SPACING);
}

static const CudaArray *array_of(const Device *device, uint64_t handle) {
    uint64_t index = (handle - ARRAY_HANDLES) / HANDLE_SPACING;
    if (index >= device->textures.arrays.count || handle % HANDLE_SPACING != 0)
        return NULL;
    return &device->textures.arrays.items[index];
}

cudaError_t arrays_find(Device *device, uint64_t handle, const CudaArray **array) {
    *array = array_of(device, handle);
    if (*array && !(*array)->allocation->is_freed)
        return cudaSuccess;
    return refuse(device, cudaErrorInvalidResourceHandle, FINDING_INVALID_HANDLE,
                  *array ? (*array)->allocation : NULL,
                  "an array lasts from `cudaMallocArray` until `cudaFreeArray`", "`%s` is given %s",
                  device->call.name,
                  *array ? "an array that has been freed" : "something that is not a CUDA array");
}

cudaError_t serve_array_describe(Device *device, const Request *request) {
    const CudaArray *array = NULL;
    cudaError_t status = arrays_find(device, request->handle, &array);
    if (status != cudaSuccess)
        return status;
    return serve_answer(device, &array->shape, sizeof array->shape);
}

cudaError_t serve_array_free(Device *device, const Request *request) {
    if (!request->handle)
        return cudaSuccess;
    const CudaArray *array = array_of(device, request->handle);
    if (!array)
        return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_FREE, NULL,
                      "it releases only what `cudaMallocArray` or `cudaMalloc3DArray` gave",
                      "`%s` is given something that is not a CUDA array", device->call.name);
    return serve_free(device, &(Request){REQUEST_FREE, .address = array->texels.address});
}

/* ---- Copies. */

/* One end of a box. */
typedef struct {
    cudaArray_t *array;
    struct cudaPitchedPtr *memory;
    struct cudaPos *place;
    bool is_said_to_be_on_host;
} BoxEnd;

static bool range_fits(size_t start, size_t length, size_t size) {
    return start <= size && length <= size - start;
}

/* Checks that the copy stays inside the array, and replaces the array with its memory. The
 * extent's width is in bytes already. */
static cudaError_t resolve_end(Device *device, BoxEnd end, const Texels *texels,
                               struct cudaExtent extent, ArrayUnits units) {
    if (end.is_said_to_be_on_host)
        return refuse(device, cudaErrorInvalidMemcpyDirection, FINDING_INVALID_COPY, NULL,
                      "an array is on the device", "`%s` is given the wrong direction",
                      device->call.name);
    struct cudaPos place = *end.place;
    bool fits = place.x <= texels->pitch && place.y <= texels->sizes[1];
    if (units == ARRAY_IN_TEXELS)
        place.x *= texel_bytes(texels->format);
    if (units == ARRAY_AS_LINE)
        fits &= range_fits(place.y * texels->pitch + place.x, extent.width,
                           texels->pitch * texels->sizes[1]);
    else
        fits &= range_fits(place.x, extent.width, texels->pitch) &&
                range_fits(place.y, extent.height, texels->sizes[1]) &&
                range_fits(place.z, extent.depth, texels->sizes[2]);
    if (!fits && !extent_is_empty(extent))
        return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_COPY, NULL,
                      units == ARRAY_IN_TEXELS
                          ? "with an array at either end, the extent's width counts texels"
                          : "the width and the offset along x count bytes",
                      "`%s` runs outside an array of %u x %u x %u texels", device->call.name,
                      texels->sizes[0], texels->sizes[1], texels->sizes[2]);
    uint64_t start = (place.z * texels->sizes[1] + place.y) * texels->pitch + place.x;
    *end.array = NULL;
    *end.place = (struct cudaPos){0};
    *end.memory = (struct cudaPitchedPtr){address_as_pointer(texels->address + start),
                                          units == ARRAY_AS_LINE ? extent.width : texels->pitch, 0,
                                          texels->sizes[1]};
    return cudaSuccess;
}

cudaError_t arrays_resolve(Device *device, struct cudaMemcpy3DParms *box, ArrayUnits units) {
    bool is_on_host = box->kind == cudaMemcpyHostToHost;
    const BoxEnd ends[] = {{&box->dstArray, &box->dstPtr, &box->dstPos,
                            is_on_host || box->kind == cudaMemcpyDeviceToHost},
                           {&box->srcArray, &box->srcPtr, &box->srcPos,
                            is_on_host || box->kind == cudaMemcpyHostToDevice}};
    size_t width = MIN_OF(box->extent.width, SIZE_MAX / LARGEST_TEXEL);
    bool has_one_array = !box->dstArray != !box->srcArray;
    for (const BoxEnd *end = ends; end < ends + COUNT_OF(ends); end++) {
        if (!*end->array)
            continue;
        uint64_t handle = (uintptr_t)*end->array;
        if (units == ARRAY_IN_TEXELS && (end->memory->ptr || !array_of(device, handle)))
            return refuse(device, cudaErrorInvalidValue, FINDING_INVALID_COPY, NULL,
                          "start from `cudaMemcpy3DParms parameters = {};`",
                          "`%s` is given parameters that were not zeroed first", device->call.name);
        const CudaArray *array = NULL;
        cudaError_t status = arrays_find(device, handle, &array);
        if (status != cudaSuccess)
            return status;
        if (units == ARRAY_IN_TEXELS)
            box->extent.width = width * texel_bytes(array->texels.format);
        /* CUDA documents the other end's x as bytes, but it counts texels too. */
        struct cudaPos *other = end == ends ? &box->srcPos : &box->dstPos;
        if (units == ARRAY_IN_TEXELS && has_one_array)
            other->x =
                MIN_OF(other->x, SIZE_MAX / LARGEST_TEXEL) * texel_bytes(array->texels.format);
        status = resolve_end(device, *end, &array->texels, box->extent, units);
        if (status != cudaSuccess)
            return status;
    }
    return cudaSuccess;
}
