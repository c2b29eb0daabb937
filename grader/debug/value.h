/* Values of the program, as one thread sees them from one of its calls. */
#ifndef DEBUG_VALUE_H
#define DEBUG_VALUE_H

#include "debug/stack.h"

typedef struct {
    DebugInfo *info;
    const World *world;
    ThreadId thread;
    StackEntry entry; /* zeroed outside any call */
} Viewpoint;

/* A value that is in memory is kept as its address, and read only when it is needed. */
typedef struct {
    const CType *type;
    bool is_in_memory;
    uint64_t address;
    uint8_t bytes[16]; /* otherwise */
} Value;

Value value_of_bits(const CType *type, uint64_t bits);
Value value_of_double(const CType *type, double number);
Value value_at(const CType *type, uint64_t address);

/* The functions below are false, with the cause, if there is no such value. */

typedef enum {
    VARIABLE_FOUND,
    VARIABLE_UNSET,
    VARIABLE_NOWHERE,
} VariableState;

/* A reference gives what it refers to. */
VariableState value_of_variable(const Viewpoint *view, const DebugVariable *variable, Value *value);
/* threadIdx, blockIdx, blockDim, gridDim and warpSize. False for another name, or with
 * no launch. */
bool value_of_builtin(const Viewpoint *view, const char *name, Value *value);
bool value_is_builtin(const char *name);

bool value_member(const Viewpoint *view, Value whole, const Member *member, Value *part,
                  Error *error);
/* All of its bytes, until the world moves or the value goes; null if they cannot be read. */
const uint8_t *value_bytes(const Viewpoint *view, const Value *value, Error *error);
/* Of a scalar, extended to 64 bits by its sign or by zeros. */
bool value_bits(const Viewpoint *view, Value value, uint64_t *bits, Error *error);
uint64_t bits_extended(const CType *type, uint64_t bits);
/* The number that the bits of an integer or a float stand for. */
double bits_as_double(const CType *type, uint64_t bits);

#endif
