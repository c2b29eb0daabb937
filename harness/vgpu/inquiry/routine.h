/* A device function, read back as source: which instruction sets each register, which results are
 * the source's variables, and what those are called.
 *
 * Unoptimised PTX is close to static single assignment form. Each register is set once, except for
 * the *merged* ones, which stand for phi nodes: each branch copies a variable's value into one.
 *
 * PTX has no names for variables, so they are inferred. A result that another line uses must be a
 * variable, and the text of its own line (listing.h) says which variable that line assigns. */
#ifndef VGPU_INQUIRY_ROUTINE_H
#define VGPU_INQUIRY_ROUTINE_H

#include "vgpu/exec/exec.h"
#include "vgpu/inquiry/numbers.h"

/* What is known of one instruction. */
typedef struct {
    uint32_t uses;    /* of its result */
    uint32_t user;    /* the last instruction to use that */
    bool is_variable; /* its result is one */
    Name name;        /* of that variable, or of the parameter or symbol that it fetches */

    /* From the recorded run. */
    bool has_run;
    bool has_run_edited; /* in the latest call that confirms an edit */
    uint8_t addresses;   /* a bit for each operand that held an address */
    bool is_symbol;      /* it fetches a variable's address */
    Location location;   /* for a library's function: where it was first called from */
} Site;

typedef struct {
    Function *function;
    Name name;
    bool is_users; /* and not a library's */
    bool is_given; /* the lab supplied it, and the student has not changed it */
    Location start;
    Parameters parameters; /* empty unless the listing has them all */
    Site *sites;
    uint32_t *definitions; /* by a register's offset in words */
    uint32_t specials;     /* a bit for each special register that it reads */
} Routine;

Routine *routine_create(Function *function, const Listing *listing);
void routine_free(Routine *routine);

static inline const Instruction *routine_code(const Routine *routine, size_t at) {
    return &routine->function->code.items[at];
}

/* False unless exactly one instruction sets the operand. */
bool routine_definition(const Routine *routine, Operand operand, uint32_t *at);
/* Whether several instructions set it, as they do a variable that a loop or a branch changes. */
bool routine_is_merged(const Routine *routine, Operand operand);
/* How often that line reads the register; with `line` 0, the whole function. */
size_t routine_count_uses(const Routine *routine, Location line, Operand wanted);
uint64_t routine_constant(const Routine *routine, Operand operand);
/* The parameter that the instruction loads; -1 if it loads none. */
int routine_parameter_loaded(const Routine *routine, const Instruction *instruction);
bool routine_uses_parameter(const Routine *routine, size_t parameter);
/* The listing must have the routine's parameters. */
PtxType routine_parameter_type(const Routine *routine, size_t parameter);
/* The function whose result the instruction loads; null if it loads none. */
const Function *routine_result_loaded(const Routine *routine, size_t at);
/* Whether the instruction is the `* 4` or `<< 2` that turns an array's index into bytes. */
bool routine_is_scaling(const Routine *routine, size_t at);
/* If the instruction adds such a scaled index to an address, this gives the number of that operand,
 * 1 or 2, and sets `scaling` to the instruction that makes it. Otherwise it gives 0. */
uint32_t routine_scaling_in(const Routine *routine, uint32_t at, uint32_t *scaling);

/* The instructions that make the address of `tile[row][column]`. */
typedef struct {
    uint32_t row, column; /* they scale the two indices */
    uint32_t row_start;   /* it adds the scaled row to its operand `base` */
    uint32_t base;
} Subscripts;

bool routine_is_subscripted_twice(const Routine *routine, uint32_t at, Subscripts *subscripts);
/* Whether its result is an address. */
bool routine_is_address(const Routine *routine, uint32_t at);
/* The first of the stores of a call's arguments, which come just before it. */
uint32_t routine_first_argument(const Routine *routine, uint32_t call);
PtxType routine_result_type(const Instruction *instruction);
PtxType routine_operand_type(const Instruction *instruction, size_t operand);

static inline SpecialRegister special_of(Operand operand) {
    return (SpecialRegister)(operand.offset / (WARP_SIZE * sizeof(uint32_t)));
}

static inline bool operands_equal(Operand a, Operand b) {
    return a.kind == b.kind && a.offset == b.offset;
}

/* Of a binary operator, whose operands are 1 and 2. */
static inline uint32_t other_operand(uint32_t operand) {
    return 3 - operand;
}

/* Of an addition to an address: which of its operands, 1 or 2, is that address. */
static inline uint32_t site_base_operand(const Site *site) {
    return site->addresses >> 1 & 1 ? 1 : 2;
}

/* Addresses lie in windows far above any size or index that a program works with. */
static inline bool looks_like_address(uint64_t bits) {
    uint64_t window = bits >> WINDOW_BITS;
    return window > 0 && window <= UINT8_MAX;
}

/* "threadIdx.x"; null for one that CUDA C has no name for. */
const char *special_name(SpecialRegister special);
/* A function's or a variable's name as the user wrote it. */
Name source_name(const char *mangled);

#endif
