/* The conversation between the judge and whoever answers it: the device on the virtual GPU, and the
 * runner on a real one. Both are called the runner here.
 *
 *   runner: HELLO, before any of the submission's code has run
 *   judge:  CALL
 *   device: PLACED, once it has room for the arrays
 *   judge:  DATA for each LAB_IN and LAB_IN_OUT array
 *   runner: any FINDINGs, then RETURN
 *   runner: if the CallResult `has_data`, DATA for each array that comes back
 *   device: if values were traced, DATA with each such array's origins, then the printed text
 *
 * A FAULT, holding an Error, may come in place of any of the runner's messages. */
#ifndef WIRE_CALL_H
#define WIRE_CALL_H

#include "include/lab.h"
#include "wire/element.h"
#include "wire/inquiry.h"
#include "wire/message.h"
#include "wire/origin.h"

typedef enum {
    CALL_CHECK,   /* once, sending the arrays back */
    CALL_MODEL,   /* once, unchecked, with a sample for the model; the arrays come back */
    CALL_MEASURE, /* once against the clock, after a warm-up, sending the arrays back */
} CallMode;

enum {
    CALL_MAX_VALUE_BYTES = 512
};

typedef struct {
    char name[32];
    LabType type;
    LabPlace place;
    LabDirection direction;
    uint32_t element_size;
    uint32_t is_hidden; /* from host code, in a blind call: see vgpu/provenance/tokens.h */
    double value;       /* of a scalar; the part is given `bytes` */
    _Alignas(16) uint8_t bytes[CALL_MAX_VALUE_BYTES]; /* of a LAB_VALUE: the first `element_size` */
    uint64_t count;
    uint64_t row_length; /* 0 for a 1D array */
} CallArgument;

typedef struct {
    char part[64];
    CallMode mode;
    uint32_t argument_count;
    CallArgument arguments[LAB_MAX_ARGUMENTS];
    /* The rest are for the virtual GPU, but for the last. */
    uint64_t seed;
    uint64_t step_limit;   /* in warp instructions */
    uint64_t fail_call;    /* which CUDA call to make fail, from 1; 0 for none */
    uint32_t host_seconds; /* the limit on host code's processor time */
    uint32_t trace_values; /* follow each value from the inputs to the outputs, for rules */
    uint32_t is_reversed;  /* run warps and blocks from last to first */
    uint32_t gpus;
    WrongElement find_writer;
    InquiryRequest inquiry;
    double hopeless_seconds; /* CALL_MODEL may stop once the modelled time is past this; 0: never */
    uint32_t models_every_block;   /* CALL_MODEL takes no sample, and so is several times slower */
    uint32_t has_timed_statements; /* only what the part's `calls` put in LAB_TIMED is timed */
} CallRequest;

enum {
    CALL_MAX_PRINTED = 1 << 20,
};

/* The last argument of a part that is a whole program; the others are its files. */
typedef struct {
    char command_line[2048];
    /* In bytes. Going in: an input's size, or the room for an output. Coming back: an output's
     * size, even if it is past the room; or -1 if there is no such file. */
    int64_t sizes[LAB_MAX_ARGUMENTS];
    char names[LAB_MAX_ARGUMENTS][32];
    uint8_t is_input[LAB_MAX_ARGUMENTS];
} CallProgram;

/* In place of its exit status, if its files could not be made. */
enum {
    CALL_PROGRAM_NOT_STARTED = 256
};

typedef struct {
    int32_t code;
    char name[64];
} CallStatus;

typedef struct {
    uint32_t defined, has_data;
    CallStatus returned;     /* by the part */
    CallStatus afterwards;   /* by the runner's own sync and copies after it */
    int32_t injected_status; /* what the call chosen by `fail_call` gave; 0 if not reached */
    double seconds;          /* measured; on the virtual GPU, modelled */
    uint32_t was_stopped;    /* CALL_MODEL ended early: `seconds` is a bound, and no arrays come */
    uint64_t printed_length;
    Tally tally;
    InquiryResult inquiry;
} CallResult;

/* The types that C has: their names in lab.h, and how C and C++ spell them. */
#define CALL_NATIVE_TYPES(X)                                                                       \
    X(LAB_INT, int)                                                                                \
    X(LAB_UNSIGNED, unsigned)                                                                      \
    X(LAB_SIZE, size_t)                                                                            \
    X(LAB_FLOAT, float)                                                                            \
    X(LAB_DOUBLE, double)                                                                          \
    X(LAB_BYTE, unsigned char)                                                                     \
    X(LAB_CHAR, char)                                                                              \
    X(LAB_INT8, int8_t)                                                                            \
    X(LAB_INT16, int16_t)                                                                          \
    X(LAB_UINT16, uint16_t)                                                                        \
    X(LAB_INT64, int64_t)                                                                          \
    X(LAB_UINT64, uint64_t)                                                                        \
    X(LAB_LONG_LONG, long long)                                                                    \
    X(LAB_UNSIGNED_LONG_LONG, unsigned long long)

/* Whether an element is one number, and not a vector, a struct or text. */
static inline bool call_is_scalar(LabType type) {
    return type <= LAB_BFLOAT16;
}

static inline bool call_is_floating(LabType type) {
    return type == LAB_FLOAT || type == LAB_DOUBLE || type == LAB_HALF || type == LAB_BFLOAT16;
}

/* Of a scalar type. An argument of any type has its `element_size`. */
static inline size_t call_type_size(LabType type) {
#define X(name, spelling) [name] = sizeof(spelling),
    static const uint8_t sizes[LAB_TEXT + 1] = {
        [LAB_BOOL] = 1, [LAB_HALF] = 2, [LAB_BFLOAT16] = 2, CALL_NATIVE_TYPES(X)};
#undef X
    return sizes[type];
}

static inline size_t call_array_bytes(const CallArgument *argument) {
    return argument->count * argument->element_size;
}

static inline size_t call_origins_size(const CallArgument *argument) {
    size_t words = round_up(call_array_bytes(argument), ORIGIN_WORD_BYTES) / ORIGIN_WORD_BYTES;
    return words * sizeof(WordOrigin);
}

static inline bool call_is_input(const CallArgument *argument) {
    return argument->place != LAB_VALUE &&
           (argument->direction == LAB_IN || argument->direction == LAB_IN_OUT);
}

static inline bool call_is_output(const CallArgument *argument) {
    return argument->place != LAB_VALUE &&
           (argument->direction == LAB_OUT || argument->direction == LAB_IN_OUT);
}

/* Inputs are compared too, since they must come back unchanged. */
static inline bool call_is_compared(const CallArgument *argument) {
    return argument->place != LAB_VALUE && argument->direction != LAB_SCRATCH;
}

static inline bool call_comes_back(const CallArgument *argument) {
    return call_is_compared(argument) || argument->place == LAB_HOST;
}

/* Between a number and the 16 bits of a LAB_HALF or a LAB_BFLOAT16. */
uint16_t call_pack_16(LabType type, double value);
float call_unpack_16(LabType type, uint16_t bits);

/* Converts to and from one element of a scalar type. Inline, for loops over millions of them. */
static inline void call_store_element(LabType type, void *array, size_t index, double value) {
    switch (type) {
#define X(name, spelling)                                                                          \
    case name:                                                                                     \
        ((spelling *)array)[index] = (spelling)value;                                              \
        break;
        CALL_NATIVE_TYPES(X) /* NOLINT(bugprone-macro-parentheses) */
#undef X
    case LAB_BOOL:
        ((uint8_t *)array)[index] = value != 0;
        break;
    case LAB_HALF:
    case LAB_BFLOAT16:
        ((uint16_t *)array)[index] = call_pack_16(type, value);
        break;
    default:
        break;
    }
}

static inline double call_load_element(LabType type, const void *array, size_t index) {
    switch (type) {
#define X(name, spelling)                                                                          \
    case name:                                                                                     \
        return (double)((const spelling *)array)[index];
        CALL_NATIVE_TYPES(X)
#undef X
    case LAB_BOOL:
        return ((const uint8_t *)array)[index];
    case LAB_HALF:
    case LAB_BFLOAT16:
        return call_unpack_16(type, ((const uint16_t *)array)[index]);
    default:
        return 0;
    }
}

/* Fills with the pattern that outputs start as: NaN as a float and as a double. */
void call_poison(void *bytes, size_t size);

#endif
