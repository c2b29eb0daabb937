/* Texture and surface objects, as kernels use them. The device makes them: device/textures.c. */
#ifndef VGPU_EXEC_TEXTURE_H
#define VGPU_EXEC_TEXTURE_H

#include "vgpu/exec/memory.h"

enum {
    TEXTURE_AXES = 3,
    TEXEL_CHANNELS = 4,
    LARGEST_TEXEL = 16,
    CUBE_FACES = 6,
};

/* These two are in the order of CUDA's own. */
typedef enum {
    CHANNEL_SIGNED,
    CHANNEL_UNSIGNED,
    CHANNEL_FLOAT,
} ChannelKind;

typedef enum {
    ADDRESS_WRAP,
    ADDRESS_CLAMP,
    ADDRESS_MIRROR,
    ADDRESS_BORDER,
} AddressMode;

typedef struct {
    ChannelKind kind;
    uint32_t channels, channel_bytes;
} TexelFormat;

static inline uint32_t texel_bytes(TexelFormat format) {
    return format.channels * format.channel_bytes;
}

/* Texels in device memory, row after row. Layers and a cube's faces lie along the third axis. */
typedef struct {
    uint64_t address, pitch;
    uint32_t sizes[TEXTURE_AXES]; /* at least 1 */
    TexelFormat format;
    Geometry geometry; /* with no axes if it is linear memory, which only tex1Dfetch reads */
} Texels;

static inline uint64_t texel_address(const Texels *texels, uint64_t x_bytes, uint64_t y,
                                     uint64_t z) {
    return texels->address + (z * texels->sizes[1] + y) * texels->pitch + x_bytes;
}

typedef struct {
    Texels texels;
    AddressMode modes[TEXTURE_AXES];
    bool is_filtered;
    bool has_normalised_coordinates, has_normalised_values;
    uint32_t border[TEXEL_CHANNELS]; /* as a texel would hold it */
    bool is_destroyed;
    Origin made, destroyed;
} Texture;

/* An object's handle is 1 + its index. None is used twice. */
typedef ARRAY_OF(Texture) Textures;

static inline Texture *textures_find(const Textures *textures, uint64_t handle) {
    return handle - 1 < textures->count ? &textures->items[handle - 1] : NULL;
}

/* ---- filter.c */

enum {
    WEIGHT_ONE = 256, /* weights are in fixed point */
    MOST_CORNERS = 8,
};

/* The texels round one point. Corner c is one further along axis i if c has bit i. */
typedef struct {
    uint32_t corners; /* a bit for each that takes part; its weight may still round to 0 */
    uint32_t weights[MOST_CORNERS];
} Blend;

/* `fractions` say how far the point is towards the next texel along each axis. */
Blend filter_weights(const uint32_t fractions[TEXTURE_AXES]);
uint32_t texture_half_of(float value);
/* What a kernel gets for one channel of one texel. */
uint32_t filter_none(const Texture *texture, uint32_t bits);
/* For a fetch that takes all of one texel, whether or not the texture has a filter. */
uint32_t filter_single(const Texture *texture, uint32_t bits);
/* The same for a blend of that channel of its corners. */
uint32_t filter_blend(const Texture *texture, const Blend *blend,
                      const uint32_t bits[MOST_CORNERS]);

#endif
