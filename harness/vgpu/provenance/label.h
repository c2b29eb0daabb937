/* A label says where one value came from. Every register of every thread has one, and so has every
 * word of memory. It is a summary of fixed size, so tracing needs no more memory the longer a
 * kernel runs.
 *
 * A value depends on another in one of two ways. It is *made from* the operands of the arithmetic
 * that produced it, and it is *steered by* the address that it was loaded from or stored to, and by
 * the branches that led there. A histogram's counts are steered by the input, and not made from it.
 *
 * Two values are *combined* when an instruction makes one from both, and they were made from
 * different inputs. Copying a value, or negating it, combines nothing. */
#ifndef VGPU_PROVENANCE_LABEL_H
#define VGPU_PROVENANCE_LABEL_H

#include <stdbool.h>
#include <stdint.h>

#include "wire/origin.h"

typedef struct {
    uint32_t inputs;  /* a hash of the inputs that it is made from; 0 for none */
    uint32_t maker;   /* as in WordOrigin */
    uint32_t flags;   /* the ORIGIN_ flags, and those below */
    uint16_t threads; /* a Bloom filter of the threads that combined values for it */
    uint16_t host;    /* as in WordOrigin */
} Label;

enum {
    /* A route, such as shared memory, counts only once the value that took it is used in further
     * work. So a finished result gains nothing from a trip through shared memory. Until then, the
     * route's flag is kept shifted left by this many bits. */
    WAITING_ROUTE_SHIFT = 16,
    WAITING_ROUTES = ORIGIN_ROUTES << WAITING_ROUTE_SHIFT,

    /* What a value inherits from those that it is made from, and from those that steer it. */
    STEERING_FLAGS = ORIGIN_FROM_INPUT | ORIGIN_LIBRARY | ORIGIN_ROUTES | ORIGIN_CONTENDED,
    INHERITED_FLAGS = STEERING_FLAGS | WAITING_ROUTES | ORIGIN_HOST_DATA | ORIGIN_HOST_MADE |
                      ORIGIN_HOST_LEFTOVER | ORIGIN_TENSOR_CORES,
};

/* One thread, as labels record it. */
typedef struct {
    uint32_t number; /* never 0 */
    bool is_library, is_child;
} Actor;

/* Most values, such as indices, depend on no data. Their labels are not kept in registers. */
static inline bool label_is_live(Label label) {
    return (label.flags & ORIGIN_FROM_INPUT) || label.host;
}

/* Neither neighbouring threads nor the first lanes of neighbouring warps share a bit. */
static inline uint16_t actor_bit(Actor actor) {
    uint32_t number = actor.number;
    return (uint16_t)(1U << (number + (number >> 4) / 2 + (number >> 9) / 2) % ORIGIN_MOST_THREADS);
}

static inline uint32_t label_routes_used(Label label) {
    return (label.flags & WAITING_ROUTES) >> WAITING_ROUTE_SHIFT;
}

static inline uint32_t label_join_inputs(uint32_t a, uint32_t b) {
    if (!a || !b || a == b)
        return a | b;
    uint32_t mixed = (a * 0x9e3779b1U) ^ ((b << 13 | b >> 19) * 0x85ebca6bU);
    return mixed ? mixed : 1;
}

static inline uint16_t label_join_host(uint16_t a, uint16_t b) {
    if (a == b)
        return a;
    uint16_t sum = (uint16_t)(a + b);
    return sum ? sum : 1;
}

/* Of two values side by side, such as the halves of a double. */
static inline Label label_blend(Label a, Label b) {
    if (!a.maker || (!a.inputs && b.inputs))
        a.maker = b.maker;
    a.inputs = label_join_inputs(a.inputs, b.inputs);
    a.flags |= b.flags;
    a.threads |= b.threads;
    a.host = label_join_host(a.host, b.host);
    return a;
}

/* Of a value that `actor` makes from two live ones. */
static inline Label label_merge(Label a, Label b, Actor actor) {
    Label merged = label_blend(a, b);
    bool is_one_value = a.inputs && a.inputs == b.inputs && a.host == b.host;
    if (!is_one_value)
        merged.flags |= label_routes_used(merged);
    if (a.inputs && b.inputs && a.inputs != b.inputs) {
        merged.maker = actor.number;
        merged.threads |= actor_bit(actor);
    }
    return merged;
}

static inline Label label_steered(Label label, Label by) {
    if (!label_is_live(by))
        return label;
    label.flags |= (by.flags & STEERING_FLAGS) | label_routes_used(by);
    if (!label.inputs)
        label.threads |= by.threads;
    label.host = label_join_host(label.host, by.host);
    return label;
}

/* Of the result of any arithmetic. */
static inline Label label_computed(Label label, Actor actor) {
    label.flags = (label.flags & INHERITED_FLAGS) | ORIGIN_COMPUTED;
    if (!label.maker)
        label.maker = actor.number;
    /* A count is made from no input, but each thread that adds to it does a share of the work. */
    if (!label.inputs && (label.flags & ORIGIN_FROM_INPUT))
        label.threads |= actor_bit(actor);
    if (actor.is_library && (label.flags & ORIGIN_FROM_INPUT))
        label.flags |= ORIGIN_LIBRARY;
    return label;
}

static inline Label label_stored(Label label, Actor actor) {
    if (actor.is_child && !(label.flags & (ORIGIN_STORED | ORIGIN_STORED_BY_LIBRARY)))
        label.flags |= ORIGIN_CHILD;
    label.flags |= actor.is_library ? ORIGIN_STORED_BY_LIBRARY : ORIGIN_STORED;
    if (!label.maker)
        label.maker = actor.number;
    return label;
}

/* `route` is one of ORIGIN_ROUTES. */
static inline Label label_routed(Label label, uint32_t route) {
    label.flags |= route << WAITING_ROUTE_SHIFT;
    return label;
}

#endif
