/* What flows.c, pairs.c and extern_arrays.c share: how values flow through one function. */
#ifndef VGPU_PTX_FLOWS_H
#define VGPU_PTX_FLOWS_H

#include "vgpu/ptx/program.h"

/* What a register's value may depend on. */
enum {
    FROM_THREAD = 1 << 0,      /* a thread's index */
    FROM_BLOCK = 1 << 1,       /* a block's index */
    FROM_DATA = 1 << 2,        /* memory */
    FROM_THREAD_DATA = 1 << 3, /* memory, at an address that depends on the thread */
    FROM_BLOCK_DATA = 1 << 4,  /* memory, at an address that depends on the block */
    FROM_STACK = 1 << 5,       /* the address of a local variable */
    FROM_PARAMETER = 1 << 6,   /* a device function's parameter */
    FROM_UNKNOWN = 1 << 7,
};

enum {
    FOLLOWED_PARAMETERS = 8
};

/* What a caller needs to know of a function. */
typedef struct Summary {
    bool is_begun, is_done;
    bool has_atomics;
    uint32_t parameter_uses[FOLLOWED_PARAMETERS];
    uint8_t result_sources;
    /* Like atomicAdd, it does an atomic on its first parameter. */
    bool is_atomic_wrapper;
} Summary;

/* Calls pass values through the frame. This is one store or load of such a value. */
typedef enum {
    PASSING_NONE,
    PASSING_ARGUMENT,
    PASSING_RESULT, /* of a call that this function made */
    PASSING_PARAMETER,
    PASSING_RETURN,
} PassingKind;

/* What is known of one instruction. */
typedef struct {
    PassingKind passing;
    uint32_t call, parameter; /* the instruction of the call; which argument or parameter */
    uint32_t loop_end;        /* the last instruction of its innermost loop; 0 outside loops */
    const Summary *callee;    /* of a call, if it is known */
    uint8_t sources;          /* of a call's result */
    uint64_t address;         /* the value number of an access's address or a call's argument 0 */
} Step;

typedef struct {
    Function *function;
    Summary *summary;
    Step *steps;
    /* For each register, at a quarter of its offset: */
    uint32_t *uses;
    uint8_t *sources;
    uint8_t shared_sources; /* of all that is stored to shared memory */
} Flows;

/* Which operand is the address; -1 if it is no access. */
int flows_address_operand(const Instruction *instruction);
/* Whether a comparison is one of <, <=, > and >=, and not == or !=. */
bool flows_is_ordering(const Instruction *test);
uint8_t flows_sources(const Flows *flows, Operand operand);
/* Whether it is an access to global or shared memory, as far as can be told. */
bool flows_is_memory(const Flows *flows, size_t at);

/* pairs.c: finds each load that is followed by a store or an atomic to its address, and
 * marks both. */
void flows_mark_pairs(Flows *flows);
/* extern_arrays.c */
void flows_mark_extern_arrays(Function *function);

#endif
