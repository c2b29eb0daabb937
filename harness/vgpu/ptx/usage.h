/* What a loaded value goes on to do, and what a stored value is made from. A mistake and an idiom
 * often touch the same bytes in the same order, and only this tells them apart. flows.c works it
 * out, and keeps it in each instruction's `usage`. */
#ifndef VGPU_PTX_USAGE_H
#define VGPU_PTX_USAGE_H

enum {
    /* Where the result of a load, an atomic or a call may go, through any arithmetic: */
    USE_STEERS = 1 << 0,   /* it decides a branch */
    USE_WAITS = 1 << 1,    /* it decides whether the loop that it is in goes round again */
    USE_STORED = 1 << 2,   /* a store writes it to global or shared memory */
    USE_ADDRESS = 1 << 3,  /* it is part of an address */
    USE_OPERAND = 1 << 4,  /* it is an atomic's operand */
    USE_EXPECTED = 1 << 5, /* it is what a compare-and-swap expects to find */
    USE_EQUATED = 1 << 6,  /* it is compared for equality */
    USE_RETURNED = 1 << 7, /* its function returns it: the call's usage says more */
    USE_UNKNOWN = 1 << 8,  /* it goes where it cannot be followed, such as the stack */
    USE_ANY = (1 << 9) - 1,

    /* What follows a load: */
    THEN_ATOMIC_THERE = 1 << 9, /* an atomic on the same address */
    THEN_STORE_THERE = 1 << 10, /* a store to the same address */
    THEN_ATOMIC = 1 << 11,      /* an atomic anywhere */

    /* The value of a store or a swap. "Old" is what a load just before found at that address. */
    VALUE_VARIES = 1 << 12,      /* apart from the old, it is more than constants and parameters */
    VALUE_THREAD_DATA = 1 << 13, /* threads load it from different places, and store it to one */
    VALUE_BLOCK_DATA = 1 << 14,  /* the same for blocks */
    VALUE_FROM_OLD = 1 << 15,    /* it is computed from the old: `x = max(x, v)` */
    VALUE_ACCUMULATES = 1 << 16, /* and doing that twice is not the same as once: `x += v` */
    VALUE_BEATS_OLD = 1 << 17,   /* it is ranked against the old: `if (v < x) x = v` */
    VALUE_ONLY_SETS = 1 << 18,   /* a test of the old guards nothing but such stores of constants */

    USAGE_BITS = 19,
};

#endif
