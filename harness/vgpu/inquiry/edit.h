/* Small edits to the code that ran. They are those of mutation testing, used for the opposite end:
 * to find one with which a failing program passes.
 *
 * An edit is never compiled. One to a kernel changes an operand or a result as the instruction runs
 * (patch.h). One to host code changes a launch or a copy as it reaches the device (host_edits.h).
 * kernel_edits.h and host_edits.h list those that are worth a try, and edit_words.h
 * describes one. */
#ifndef VGPU_INQUIRY_EDIT_H
#define VGPU_INQUIRY_EDIT_H

#include "vgpu/inquiry/host_copy.h"
#include "vgpu/inquiry/routine.h"

/* Something that the source could name at the place of an edit. */
typedef struct {
    enum {
        TERM_NONE,
        TERM_CONSTANT,
        TERM_OPERAND, /* a variable or a special register */
        TERM_PARAMETER,
        TERM_BLOCK_START, /* blockIdx * blockDim, along an axis */
    } kind;
    PtxType type;
    bool is_address;
    Operand operand;
    uint64_t bits; /* of a constant; a parameter's number; an axis */
    Name name;
    bool is_unused; /* the code as it stands never uses it */
} Term;

/* Beside each kind are the fields of an Edit that it uses. The order of the groups matters to the
 * functions below. */
typedef enum {
    /* Of the `operand` of the instruction `at`, or of its result: */
    EDIT_REPLACE,    /* it becomes `term`; a result becomes the instruction's `kept_operand` */
    EDIT_COMBINE,    /* it becomes itself `operation` `term`, such as `i + 1` */
    EDIT_SUBSCRIPT,  /* `*p` becomes `p[term]`, with elements of `amount` bytes */
    EDIT_ACCUMULATE, /* a store's `=` becomes `operation` and `=`, such as `+=` */
    /* Of the instruction `at`: */
    EDIT_OPERATOR,   /* it does `operation` */
    EDIT_REVERSE,    /* its operands change places */
    EDIT_RELATION,   /* it compares by `relations` */
    EDIT_MODE,       /* an atomic or a shuffle gets `mode` */
    EDIT_REGROUP,    /* brackets move between it and the operator that makes its `inner_operand` */
    EDIT_TRANSPOSE,  /* the address of `tile[a][b]` becomes that of `tile[b][a]` */
    EDIT_CONNECTIVE, /* the branch of an `&&` becomes that of an `||`, or the other way */
    EDIT_REORDER,    /* a call's arguments move round `cycle` */
    /* Of `line`, or of the whole function if that is 0: */
    EDIT_RENAME, /* `other` becomes `term`, and with `is_mutual` the other way too */
    EDIT_SWAP,   /* those two change places, but only in the instructions `at` and `other_at` */
    EDIT_AXES, /* `from_axis` becomes `to_axis` in `families`, and with `is_mutual` the other way */

    /* Of the launches from `origin`: */
    EDIT_MATCH_NAMES,    /* each parameter gets the part's argument of its own name */
    EDIT_ARGUMENT,       /* `parameter` gets `part_argument` or, if it is a pointer, `allocation` */
    EDIT_SWAP_ARGUMENTS, /* `parameter` and `other_parameter` get each other's */
    EDIT_FIT_GRID,       /* the grid's axes cover the arguments `covered` */
    EDIT_GROW,           /* the grid covers the part's largest size, along `axes` */
    EDIT_SWAP_SHAPES,    /* the grid's shape and the block's change places */
    EDIT_TURN_GRID,      /* the grid's lengths in x and y change places */
    EDIT_MORE_SHARED,    /* each block gets as much dynamic shared memory as it can */
    /* Of the copies or fills from `origin`: */
    EDIT_SCALE,     /* `field` is multiplied by `amount`, or divided by its negation */
    EDIT_ADD,       /* `field` gets `amount` more, and an address `rows` and `slices` more too */
    EDIT_SET,       /* a fill's value becomes `amount`, or a pitch that of its allocation */
    EDIT_BORROW,    /* `field` gets the value of `other_field`, and with `is_mutual` they swap */
    EDIT_OTHER_END, /* `field`, the source or the destination, becomes `allocation` */
} EditKind;

enum {
    EDIT_RESULT = MAX_OPERANDS, /* in place of an operand's number */
    AXES = 3,
};

/* The special registers come in families, with one register for each axis. */
enum {
    FAMILY_THREAD_INDEX = 1 << SPECIAL_TID_X / AXES,
    FAMILY_BLOCK_INDEX = 1 << SPECIAL_CTAID_X / AXES,
    ALL_FAMILIES = 15, /* with blockDim and gridDim */
};

typedef struct {
    EditKind kind;
    unsigned rank; /* the lowest are tried first */
    bool is_mutual;
    int64_t amount;
    Routine *routine; /* that is edited, or launched */

    /* For a kernel. */
    uint32_t at, other_at;
    uint32_t operand, kept_operand, inner_operand;
    Location line;
    Opcode operation;
    Mode mode;
    unsigned relations;
    Term term, other;
    unsigned families, from_axis, to_axis;
    /* The instructions that store arguments. Each takes the next one's place. If only two change
     * places, the last is given twice. */
    uint32_t cycle[3];

    /* For host code. */
    size_t example; /* the index of one of the line's launches or copies, in the record */
    Origin origin;
    unsigned parameter, other_parameter, part_argument;
    unsigned allocation;    /* counted in the order in which the call makes them */
    unsigned axes;          /* a bit for each */
    unsigned covered[AXES]; /* for each axis, one of the part's arguments, from 1; or 0 */
    CopyField field, other_field;
    unsigned rows, slices;
} Edit;

typedef ARRAY_OF(Edit) Edits;

static inline bool edit_replaces_or_combines(const Edit *edit) {
    return edit->kind == EDIT_REPLACE || edit->kind == EDIT_COMBINE;
}

static inline bool edit_is_of_operand(const Edit *edit) {
    return edit->kind <= EDIT_ACCUMULATE;
}

static inline bool edit_is_renaming(const Edit *edit) {
    return edit->kind >= EDIT_RENAME && edit->kind <= EDIT_AXES;
}

static inline bool edit_is_of_kernel(const Edit *edit) {
    return edit->kind <= EDIT_AXES;
}

static inline bool edit_is_of_copy(const Edit *edit) {
    return edit->kind >= EDIT_SCALE;
}

static inline size_t edit_cycle_length(const Edit *edit) {
    return edit->cycle[1] == edit->cycle[2] ? 2 : 3;
}

/* The search has a budget, so edits that mend common slips, and of which there are few,
 * go first. */
enum {
    RANK_EVIDENT,      /* `<=` for `<`, `+=` for `=`, a size in bytes */
    RANK_SLIGHT,       /* another operator, or off by one */
    RANK_SUBSTITUTION, /* another variable or constant */
    RANK_HOST,         /* another argument for a launch or a copy */
    RANK_EXCHANGE,     /* two names the other way round, or a factor of two */
    RANK_OMISSION,     /* a term that was left out */
    RANK_REMOTE,       /* anything else */
};

#endif
