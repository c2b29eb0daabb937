/* The instructions that use textures: from coordinates to addresses. The texels then move through
 * access.c, so they are checked and counted as any global memory is. A filtered fetch makes one
 * access for each corner that some lane needs. filter.c has the arithmetic. */
#include "vgpu/exec/internal.h"

enum {
    OUTSIDE = -1, /* an index on the border */
    /* Hardware keeps this many bits of the fraction of a normalised coordinate. */
    NORMALISED_BITS = 21,
    STEPS_FOR_A_TEXEL = 6,
};

/* What one lane reads. */
typedef struct {
    const Texture *texture; /* null if it gets zeros */
    Blend blend;
    int64_t indices[TEXTURE_AXES][2];
} Lookup;

const Texture *texture_of_lane(Warp *warp, const Instruction *instruction, Operand object,
                               unsigned lane) {
    uint64_t handle = lane_get(warp, object, lane);
    const Texture *texture = textures_find(&executor_of(warp)->textures, handle);
    if (!texture || texture->is_destroyed)
        ANNOUNCE(executor_of(warp), misuse,
                 &(Misuse){MISUSE_TEXTURE_HANDLE, warp, instruction, lane, handle});
    return texture;
}

/* ---- Coordinates. */

static int64_t index_within(int64_t index, int64_t size, AddressMode mode) {
    if (index >= 0 && index < size)
        return index;
    int64_t in_double_period = (index % (2 * size) + 2 * size) % (2 * size);
    switch (mode) {
    case ADDRESS_WRAP:
        return in_double_period % size;
    case ADDRESS_MIRROR:
        return in_double_period < size ? in_double_period : 2 * size - 1 - in_double_period;
    case ADDRESS_CLAMP:
        return index < 0 ? 0 : size - 1;
    default:
        return OUTSIDE;
    }
}

/* As floor, which without SSE4 is a call. */
static inline int64_t rounded_down(double value) {
    int64_t whole = (int64_t)value;
    return whole - (value < (double)whole);
}

/* In texels. Only normalised coordinates can wrap or be mirrored. */
static inline double position_of(float coordinate, uint32_t size, bool is_normalised) {
    const double far = 0x1p24; /* every float from here on is even */
    double position = isnan(coordinate) ? 0 : MAX_OF(MIN_OF(flushed(coordinate), far), -far);
    if (!is_normalised)
        return position;
    return (double)rounded_down(position * (1 << NORMALISED_BITS)) / (1 << NORMALISED_BITS) * size;
}

/* Finds the two texels on one axis, and gives how far the point is towards the second. */
static uint32_t place_on_axis(Lookup *lookup, unsigned axis, double position, AddressMode mode,
                              bool is_between) {
    int64_t size = lookup->texture->texels.sizes[axis];
    int64_t fixed = rounded_down(position) * WEIGHT_ONE;
    if (is_between)
        fixed = rounded_down((position - 0.5) * WEIGHT_ONE + 0.5);
    int64_t first = (fixed - (fixed & (WEIGHT_ONE - 1))) / WEIGHT_ONE;
    lookup->indices[axis][0] = index_within(first, size, mode);
    lookup->indices[axis][1] = index_within(first + 1, size, mode);
    bool is_past_edge = mode == ADDRESS_CLAMP && (first < 0 || first + 1 >= size);
    return is_past_edge ? 0 : (uint32_t)(fixed & (WEIGHT_ONE - 1));
}

/* Turns a direction into normalised coordinates on the face that it points at, and gives that. */
static unsigned project_on_cube(float coordinates[TEXTURE_AXES]) {
    float x = coordinates[0];
    float y = coordinates[1];
    float z = coordinates[2];
    unsigned axis = 2;
    if (fabsf(x) > fabsf(z) || fabsf(y) > fabsf(z))
        axis = fabsf(x) > fabsf(y) ? 0 : 1;
    unsigned face = 2 * axis + (coordinates[axis] < 0);
    const float across[CUBE_FACES] = {-z, z, x, x, x, -x};
    const float down[CUBE_FACES] = {-y, -y, z, -z, -y, -y};
    float scale = 1 / fabsf(coordinates[axis]);
    coordinates[0] = (across[face] * scale + 1) / 2;
    coordinates[1] = (down[face] * scale + 1) / 2;
    return face;
}

static AddressMode mode_on_axis(const Texture *texture, unsigned axis, bool is_normalised) {
    AddressMode mode = texture->modes[axis];
    if (texture->texels.geometry.is_cube)
        return texture->is_filtered && mode != ADDRESS_MIRROR ? mode : ADDRESS_CLAMP;
    return is_normalised || mode == ADDRESS_BORDER ? mode : ADDRESS_CLAMP;
}

/* `sources` are the layer, if there is one, and the coordinates. */
static void place_lookup(Lookup *lookup, const Warp *warp, const Instruction *fetch,
                         const Operand *sources, unsigned lane) {
    const Texture *texture = lookup->texture;
    const Texels *texels = &texture->texels;
    Geometry geometry = fetch->geometry;
    uint32_t faces = geometry.is_cube ? CUBE_FACES : 1;
    uint32_t layer = geometry.is_layered ? (uint32_t)lane_get(warp, *sources++, lane) : 0;
    layer = MIN_OF(layer, texels->sizes[2] / faces - 1) * faces;
    float coordinates[TEXTURE_AXES] = {0};
    for (unsigned axis = 0; axis < geometry.axes; axis++)
        coordinates[axis] = F32_of_bits((uint32_t)lane_get(warp, sources[axis], lane));
    if (geometry.is_cube)
        layer += project_on_cube(coordinates);
    bool is_normalised = texture->has_normalised_coordinates || geometry.is_cube;
    bool gathers = fetch->mode == MODE_GATHER;
    uint32_t fractions[TEXTURE_AXES] = {0};
    lookup->indices[2][0] = layer;
    unsigned axes = geometry.is_cube ? 2 : MAX_OF(texels->geometry.axes, 2);
    if (geometry.is_layered)
        axes = MIN_OF(axes, geometry.axes);
    for (unsigned axis = 0; axis < axes; axis++) {
        double position = position_of(coordinates[axis], texels->sizes[axis], is_normalised);
        AddressMode mode = mode_on_axis(texture, axis, is_normalised);
        fractions[axis] =
            place_on_axis(lookup, axis, position, mode, texture->is_filtered || gathers);
    }
    lookup->blend = filter_weights(fractions);
    if (gathers)
        lookup->blend.corners = 0xf;
}

/* For tex1Dfetch, which gives zeros outside. */
static void place_by_index(Lookup *lookup, int32_t index) {
    lookup->indices[0][0] = index;
    lookup->blend.corners = 1;
    if ((uint32_t)index >= lookup->texture->texels.sizes[0])
        lookup->texture = NULL;
}

static bool suits_fetch(const Texels *texels, const Instruction *fetch) {
    bool is_by_index = fetch->source_type != TYPE_F32;
    if (is_by_index || texels->geometry.axes == 0)
        return is_by_index && texels->geometry.axes == 0 && fetch->geometry.axes == 1;
    return texels->geometry.is_cube == fetch->geometry.is_cube;
}

static void begin_lookup(Lookup *lookup, Warp *warp, const Instruction *fetch, unsigned lane) {
    const Operand *object = &fetch->operands[fetch->vector];
    *lookup = (Lookup){texture_of_lane(warp, fetch, *object, lane)};
    if (!lookup->texture)
        return;
    if (!suits_fetch(&lookup->texture->texels, fetch)) {
        ANNOUNCE(executor_of(warp), misuse,
                 &(Misuse){MISUSE_TEXTURE_KIND, warp, fetch, lane, lane_get(warp, *object, lane)});
        lookup->texture = NULL;
    } else if (lookup->texture->texels.geometry.axes == 0) {
        place_by_index(lookup, (int32_t)lane_get(warp, object[1], lane));
    } else {
        place_lookup(lookup, warp, fetch, object + 1, lane);
    }
}

/* ---- Fetches. */

/* False if that corner is on the border. */
static bool find_corner(const Lookup *lookup, unsigned corner, uint64_t *address) {
    int64_t x = lookup->indices[0][corner & 1];
    int64_t y = lookup->indices[1][corner >> 1 & 1];
    int64_t z = lookup->indices[2][corner >> 2];
    const Texels *texels = &lookup->texture->texels;
    *address =
        texel_address(texels, (uint64_t)x * texel_bytes(texels->format), (uint64_t)y, (uint64_t)z);
    return x != OUTSIDE && y != OUTSIDE && z != OUTSIDE;
}

typedef uint32_t Channels[TEXEL_CHANNELS][MOST_CORNERS];

static inline uint32_t channel_of(const Texture *texture, const TexelAccess *access, unsigned lane,
                                  size_t channel) {
    if (!(access->lanes >> lane & 1))
        return texture->border[channel];
    uint32_t size = texture->texels.format.channel_bytes;
    return (uint32_t)read_element(access->bytes[lane] + channel * size, size);
}

/* The lanes all use one texture. */
static void read_corner(Warp *warp, const Instruction *fetch, const Lookup *lookups, uint32_t lanes,
                        unsigned corner, Channels *channels) {
    const Texture *texture = lookups[first_lane(lanes)].texture;
    TexelFormat format = texture->texels.format;
    TexelAccess access = {.size = texel_bytes(format)};
    FOR_EACH_LANE(lane, lanes)
        if (find_corner(&lookups[lane], corner, &access.addresses[lane]))
            access.lanes |= 1U << lane;
    access_texels(warp, fetch, ACCESS_LOAD, &access);
    worker_surcharge(warp->worker, (uint64_t)STEPS_FOR_A_TEXEL * count_lanes(lanes));
    FOR_EACH_LANE(lane, lanes)
        for (size_t i = 0; i < format.channels; i++)
            channels[lane][i][corner] = channel_of(texture, &access, lane, i);
}

static uint32_t result_of(const Instruction *fetch, const Lookup *lookup, Channels channels,
                          unsigned index) {
    static const unsigned gathered_corners[] = {2, 3, 1, 0};
    const Texture *texture = lookup->texture;
    bool gathers = fetch->mode == MODE_GATHER;
    unsigned channel = gathers ? fetch->geometry.channel : index;
    if (!texture || channel >= texture->texels.format.channels)
        return 0;
    if (gathers)
        return filter_none(texture, channels[channel][gathered_corners[index]]);
    if (!texture->is_filtered || texture->texels.geometry.axes == 0)
        return filter_none(texture, channels[channel][0]);
    return filter_blend(texture, &lookup->blend, channels[channel]);
}

/* The texture, if all the lanes make a valid, plain 2D fetch from the same one; else null. */
static const Texture *common_flat_texture(Warp *warp, const Instruction *fetch, uint32_t lanes) {
    Operand object = fetch->operands[fetch->vector];
    uint64_t handle = lane_get(warp, object, first_lane(lanes));
    FOR_EACH_LANE(lane, lanes)
        if (lane_get(warp, object, lane) != handle)
            return NULL;
    const Texture *texture = textures_find(&executor_of(warp)->textures, handle);
    if (!texture || texture->is_destroyed || !suits_fetch(&texture->texels, fetch))
        return NULL;
    Geometry geometry = fetch->geometry;
    bool is_flat = !geometry.is_cube && !geometry.is_layered && geometry.axes == 2 &&
                   texture->texels.geometry.axes == 2;
    return is_flat && fetch->mode != MODE_GATHER ? texture : NULL;
}

/* False if a filter would blend two texels for some lane. */
static bool find_texel_on_axis(const Warp *warp, const Texture *texture, Operand coordinates,
                               unsigned axis, uint32_t lanes, int64_t *indices) {
    bool is_normalised = texture->has_normalised_coordinates;
    AddressMode mode = mode_on_axis(texture, axis, is_normalised);
    uint32_t size = texture->texels.sizes[axis];
    FOR_EACH_LANE(lane, lanes) {
        float coordinate = F32_of_bits((uint32_t)lane_get(warp, coordinates, lane));
        double position = position_of(coordinate, size, is_normalised);
        int64_t index = rounded_down(position);
        if (texture->is_filtered && position - (double)index != 0.5)
            return false;
        indices[lane] = index_within(index, size, mode);
    }
    return true;
}

/* The commonest fetch: each lane reads one texel, with no filter or at the texel's centre. The
 * general way gives the same, more slowly. False, with nothing done, for any other fetch. */
static bool fetch_single_texels(Warp *warp, const Instruction *fetch, const Texture *texture,
                                uint32_t lanes) {
    const Operand *coordinates = &fetch->operands[fetch->vector + 1];
    int64_t x[WARP_SIZE], y[WARP_SIZE];
    if (!find_texel_on_axis(warp, texture, coordinates[0], 0, lanes, x) ||
        !find_texel_on_axis(warp, texture, coordinates[1], 1, lanes, y))
        return false;

    TexelFormat format = texture->texels.format;
    TexelAccess access = {.size = texel_bytes(format)};
    FOR_EACH_LANE(lane, lanes) {
        if (x[lane] == OUTSIDE || y[lane] == OUTSIDE)
            continue;
        access.lanes |= 1U << lane;
        access.addresses[lane] =
            texel_address(&texture->texels, (uint64_t)x[lane] * access.size, (uint64_t)y[lane], 0);
    }
    access_texels(warp, fetch, ACCESS_LOAD, &access);
    worker_surcharge(warp->worker, (uint64_t)STEPS_FOR_A_TEXEL * count_lanes(lanes));

    for (unsigned channel = 0; channel < fetch->vector; channel++) {
        FOR_EACH_LANE(lane, lanes) {
            uint32_t result = 0;
            if (channel < format.channels)
                result = filter_single(texture, channel_of(texture, &access, lane, channel));
            lane_set(warp, fetch->operands[channel], lane, result);
        }
    }
    return true;
}

void run_texture_fetch(Warp *warp, const Instruction *fetch, uint32_t lanes) {
    const Texture *common = common_flat_texture(warp, fetch, lanes);
    if (common && fetch_single_texels(warp, fetch, common, lanes))
        return;
    Lookup lookups[WARP_SIZE];
    Channels channels[WARP_SIZE];
    FOR_EACH_LANE(lane, lanes)
        begin_lookup(&lookups[lane], warp, fetch, lane);
    for (uint32_t left = lanes; left;) {
        const Texture *texture = lookups[first_lane(left)].texture;
        uint32_t lanes_by_corner[MOST_CORNERS] = {0};
        FOR_EACH_LANE(lane, left) {
            if (lookups[lane].texture != texture)
                continue;
            left &= ~(1U << lane);
            FOR_EACH_LANE(corner, texture ? lookups[lane].blend.corners : 0)
                lanes_by_corner[corner] |= 1U << lane;
        }
        for (unsigned corner = 0; corner < MOST_CORNERS; corner++)
            if (lanes_by_corner[corner])
                read_corner(warp, fetch, lookups, lanes_by_corner[corner], corner, channels);
    }
    FOR_EACH_LANE(lane, lanes)
        for (unsigned i = 0; i < fetch->vector; i++)
            lane_set(warp, fetch->operands[i], lane,
                     result_of(fetch, &lookups[lane], channels[lane], i));
}

void run_texture_query(Warp *warp, const Instruction *query, uint32_t lanes) {
    size_t axis = (size_t)MIN_OF(query->displacement, TEXTURE_AXES - 1);
    FOR_EACH_LANE(lane, lanes) {
        const Texture *texture = texture_of_lane(warp, query, query->operands[1], lane);
        lane_set(warp, query->operands[0], lane, texture ? texture->texels.sizes[axis] : 0);
    }
}
