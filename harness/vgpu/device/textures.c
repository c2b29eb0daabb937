/* Makes texture and surface objects. A surface is a texture of an array, with no settings. */
#include <math.h>
#include <string.h>

#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"
#include "vgpu/device/textures.h"

enum {
    ROW_ALIGNMENT = 32,
    /* An H100's limits. */
    MOST_LINEAR_TEXELS = 1 << 28,
    MOST_PITCHED_WIDTH = 131072,
    MOST_PITCHED_HEIGHT = 65000,
    MOST_PITCH = 2097120,
};

static cudaError_t refuse_resource(Device *device, const char *problem, const char *help) {
    return refuse(device, cudaErrorInvalidValue, FINDING_REFUSED_CALL, NULL, help,
                  "`%s` is given %s", device->call.name, problem);
}

/* The sizes count texels. A height of 0 makes it linear. */
static cudaError_t place_in_memory(Device *device, Texels *texels, const void *start, size_t width,
                                   size_t height, size_t pitch) {
    texels->address = (uintptr_t)start;
    if (!start || texels->address % DEVICE_PITCH_ALIGNMENT != 0)
        return refuse_resource(device, start ? "memory that is not aligned" : "a null pointer",
                               "a texture starts at a multiple of 512 bytes, as allocations do");
    if (pitch % ROW_ALIGNMENT != 0)
        return refuse_resource(device, "a pitch that is not a multiple of 32 bytes",
                               "allocate the rows with `cudaMallocPitch`, and use its pitch");
    if (width > (height ? MOST_PITCHED_WIDTH : MOST_LINEAR_TEXELS) ||
        height > MOST_PITCHED_HEIGHT || pitch > MOST_PITCH)
        return refuse_resource(
            device, "a size beyond the device's limits",
            "`sizeInBytes` and `pitchInBytes` count bytes, and the other sizes count texels");
    texels->pitch = pitch;
    texels->geometry.axes = height && width ? 2 : 0;
    texels->sizes[0] = (uint32_t)width;
    texels->sizes[1] = (uint32_t)MAX_OF(height, 1);
    texels->sizes[2] = 1;
    return cudaSuccess;
}

static cudaError_t find_texels(Device *device, const struct cudaResourceDesc *resource,
                               Texels *texels) {
    const CudaArray *array = NULL;
    cudaError_t status = cudaSuccess;
    switch (resource->resType) {
    case cudaResourceTypeArray:
        status = arrays_find(device, (uintptr_t)resource->res.array.array, &array);
        if (status == cudaSuccess)
            *texels = array->texels;
        return status;
    case cudaResourceTypeLinear:
        status = arrays_read_format(device, resource->res.linear.desc, &texels->format);
        if (status != cudaSuccess)
            return status;
        return place_in_memory(device, texels, resource->res.linear.devPtr,
                               resource->res.linear.sizeInBytes / texel_bytes(texels->format), 0,
                               0);
    case cudaResourceTypePitch2D:
        status = arrays_read_format(device, resource->res.pitch2D.desc, &texels->format);
        if (status != cudaSuccess)
            return status;
        return place_in_memory(device, texels, resource->res.pitch2D.devPtr,
                               resource->res.pitch2D.width, resource->res.pitch2D.height,
                               resource->res.pitch2D.pitchInBytes);
    default:
        return refuse_resource(device, "an unknown type of resource",
                               "start from `cudaResourceDesc resource = {};`, and set `resType`");
    }
}

/* Converts one channel of the border's colour to the bits that a texel would hold. */
static uint32_t border_channel(const Texture *texture, float colour) {
    TexelFormat format = texture->texels.format;
    uint32_t bits = 0;
    memcpy(&bits, &colour, sizeof bits);
    uint32_t mask = (uint32_t)((UINT64_C(1) << 8 * format.channel_bytes) - 1);
    if (format.kind == CHANNEL_FLOAT)
        return format.channel_bytes == 2 ? texture_half_of(colour) : bits;
    if (!texture->has_normalised_values)
        return bits & mask;
    bool is_signed = format.kind == CHANNEL_SIGNED;
    float within = fminf(fmaxf(isnan(colour) ? 0 : colour, is_signed ? -1 : 0), 1);
    return (uint32_t)lrintf(within * (float)(is_signed ? mask >> 1 : mask)) & mask;
}

static cudaError_t apply_sampling(Device *device, const struct cudaTextureDesc *sampling,
                                  Texture *texture) {
    TexelFormat format = texture->texels.format;
    texture->is_filtered = sampling->filterMode == cudaFilterModeLinear;
    texture->has_normalised_coordinates = sampling->normalizedCoords != 0;
    texture->has_normalised_values = sampling->readMode == cudaReadModeNormalizedFloat;
    if (sampling->sRGB && format.kind == CHANNEL_UNSIGNED && format.channel_bytes == 1)
        report_unsupported(&device->report, "an sRGB texture", device->call.origin);
    if (texture->has_normalised_values && format.channel_bytes == 4)
        return refuse(device, cudaErrorInvalidNormSetting, FINDING_REFUSED_CALL, NULL,
                      "read these with `cudaReadModeElementType`",
                      "`%s` can normalise only integers of 8 or 16 bits", device->call.name);
    if (texture->is_filtered && format.kind != CHANNEL_FLOAT && !texture->has_normalised_values)
        return refuse(device, cudaErrorInvalidFilterSetting, FINDING_REFUSED_CALL, NULL,
                      "use `cudaFilterModePoint`, or read them with `cudaReadModeNormalizedFloat`",
                      "`%s` cannot filter texels that are read as integers", device->call.name);
    for (size_t i = 0; i < TEXTURE_AXES; i++)
        texture->modes[i] = (AddressMode)((unsigned)sampling->addressMode[i] % 4);
    for (size_t i = 0; i < TEXEL_CHANNELS; i++)
        texture->border[i] = border_channel(texture, sampling->borderColor[i]);
    return cudaSuccess;
}

/* The request's `value` says whether it has a view. */
cudaError_t serve_texture_create(Device *device, const Request *request) {
    if (request->value)
        report_unsupported(&device->report, "a texture with a resource view", device->call.origin);
    Texture texture = {.made = device->call.origin};
    cudaError_t status = find_texels(device, &request->texture.resource, &texture.texels);
    if (status == cudaSuccess)
        status = apply_sampling(device, &request->texture.sampling, &texture);
    if (status != cudaSuccess)
        return status;
    ARRAY_PUSH(device->executor->textures, texture);
    ARRAY_PUSH(device->textures.settings, request->texture);
    return ANSWER(device, uint64_t, device->executor->textures.count);
}

/* Hardware takes any handle. Work that is queued already may still use the object. */
cudaError_t serve_texture_destroy(Device *device, const Request *request) {
    if (!textures_find(&device->executor->textures, request->handle))
        return cudaSuccess;
    queue_run_all(device);
    Texture *texture = textures_find(&device->executor->textures, request->handle);
    texture->is_destroyed = true;
    texture->destroyed = device->call.origin;
    return cudaSuccess;
}

cudaError_t serve_texture_describe(Device *device, const Request *request) {
    const Texture *texture = textures_find(&device->executor->textures, request->handle);
    if (!texture || texture->is_destroyed)
        return cudaErrorInvalidValue;
    return serve_answer(device, &device->textures.settings.items[request->handle - 1],
                        sizeof(TextureSettings));
}
