/* A PTX module, decoded: what ptx/ makes and exec/ runs. */
#ifndef VGPU_PTX_PROGRAM_H
#define VGPU_PTX_PROGRAM_H

#include "support/alloc.h"
#include "support/text.h"
#include "vgpu/ptx/opcodes.h"
#include "vgpu/ptx/usage.h"

enum {
    WARP_SIZE = 32,
    MAX_OPERANDS = 9,
};

typedef struct Warp Warp;
typedef struct Frame Frame;
typedef struct Function Function;
typedef struct Variable Variable;
typedef struct Instruction Instruction;

/* A line of the user's own source; code inlined from a header has its caller's. */
typedef struct {
    char *file;
    uint32_t line;
} SourceLine;

/* Shared by all of a program's modules. A Location indexes it from 1; 0 is "not known". */
typedef ARRAY_OF(SourceLine) SourceMap;
typedef uint32_t Location;

/* Exactly one is set. */
typedef struct {
    Variable *variable;
    Function *function;
} Symbol;

typedef enum {
    /* These three are banks of storage, in which `offset` finds a value for each lane. */
    OPERAND_REGISTER,
    OPERAND_SPECIAL,
    OPERAND_CONSTANT,
    /* The executor turns these two into constants before a function first runs. */
    OPERAND_IMMEDIATE,
    OPERAND_SYMBOL,
} OperandKind;

/* Bytes in each lane. Narrower registers take 4; a predicate is one bit of a 32-bit mask. */
enum {
    WIDTH_PREDICATE = 0,
    WIDTH_32 = 4,
    WIDTH_64 = 8,
};

typedef struct {
    uint8_t kind, width;
    bool negated;
    uint32_t offset; /* for an immediate or a symbol: an index into the function's `literals` */
} Operand;

typedef struct {
    uint64_t bits; /* added to the symbol's address, if there is one */
    Symbol symbol;
} Literal;

#define SPECIAL_REGISTERS(X)                                                                       \
    X(TID_X, "%tid.x")                                                                             \
    X(TID_Y, "%tid.y")                                                                             \
    X(TID_Z, "%tid.z")                                                                             \
    X(NTID_X, "%ntid.x")                                                                           \
    X(NTID_Y, "%ntid.y")                                                                           \
    X(NTID_Z, "%ntid.z")                                                                           \
    X(CTAID_X, "%ctaid.x")                                                                         \
    X(CTAID_Y, "%ctaid.y")                                                                         \
    X(CTAID_Z, "%ctaid.z")                                                                         \
    X(NCTAID_X, "%nctaid.x")                                                                       \
    X(NCTAID_Y, "%nctaid.y")                                                                       \
    X(NCTAID_Z, "%nctaid.z")                                                                       \
    X(LANEID, "%laneid")                                                                           \
    X(WARPID, "%warpid")                                                                           \
    X(NWARPID, "%nwarpid")                                                                         \
    X(SMID, "%smid")                                                                               \
    X(NSMID, "%nsmid")                                                                             \
    X(LANEMASK_EQ, "%lanemask_eq")                                                                 \
    X(LANEMASK_LT, "%lanemask_lt")                                                                 \
    X(LANEMASK_LE, "%lanemask_le")                                                                 \
    X(LANEMASK_GT, "%lanemask_gt")                                                                 \
    X(LANEMASK_GE, "%lanemask_ge")                                                                 \
    X(TOTAL_SMEM_SIZE, "%total_smem_size")                                                         \
    X(DYNAMIC_SMEM_SIZE, "%dynamic_smem_size")                                                     \
    X(WORKSPACE_HIGH, "%envreg1") /* the address of a cooperative grid's barrier */                \
    X(WORKSPACE_LOW, "%envreg2")

typedef enum {
#define X(id, spelling) SPECIAL_##id,
    SPECIAL_REGISTERS(X)
#undef X
    SPECIAL_COUNT
} SpecialRegister;

/* Every frame starts with these registers, which the decoder uses for its own ends. */
enum {
    REGISTER_FRAME_POINTER = 0,    /* 64 bits: where the frame's local memory starts */
    REGISTER_SINK = 256,           /* 64 bits: `_`, a result that nobody wants */
    REGISTER_TEST = 512,           /* a predicate, for jump tables */
    RESERVED_REGISTER_BYTES = 544, /* a multiple of 32, so that vectors stay aligned */
};

/* A stretch of a frame's local memory, or of a kernel's parameters. */
typedef struct {
    uint32_t offset, size;
} Slot;

typedef ARRAY_OF(Slot) Slots;

typedef struct {
    Function *callee; /* null for a call through the address in operand 0 */
    Slot result;
    Slots arguments;
} CallSite;

/* How an instruction takes a texture or a surface to be laid out. */
typedef struct {
    uint8_t axes; /* its coordinates, without the layer */
    bool is_layered, is_cube;
    uint8_t channel; /* that a gather takes */
} Geometry;

/* Which of a tile's elements each lane has: see fragments.c. */
typedef struct {
    uint8_t piece;     /* how many */
    uint8_t alignment; /* in bytes, that hardware needs of the matrix's start and stride */
    bool is_across;    /* they lie in different lines of memory */
    bool is_first;     /* of those that one load or store of a fragment makes */
} FragmentPlace;

typedef void (*Handler)(Warp *warp, const Instruction *instruction, uint32_t lanes);

struct Instruction {
    /* The executor sets these three. The handlers are null for those that steer or wait. */
    Handler run, run_unchecked;
    const struct Form *form;
    uint8_t opcode, type;
    uint8_t source_type; /* the second type, where the spelling has two */
    uint8_t space, rounding, relations, mode;
    uint8_t vector; /* elements in a vector operand; 1 without one */
    uint32_t flags;
    uint32_t usage; /* of an access or a call: see usage.h */
    bool is_guarded;
    uint8_t operand_count;
    uint8_t window;  /* set by the executor: where a block remembers what this access used */
    bool is_implied; /* a piece of a lowered instruction, with no cost of its own on hardware */
    uint16_t loop;   /* 1 + the index of the counted loop whose test this is, else 0 */
    Operand guard;
    Operand operands[MAX_OPERANDS]; /* in the order written, with vectors laid out flat */
    int64_t displacement;           /* added to the address operand */
    union {
        /* Its meaning depends on the opcode:
         *   a branch        the index of the instruction that it goes to
         *   OP_CALL         an index into the function's `calls`
         *   OP_UNSUPPORTED  an index into the function's `unsupported`
         *   OP_LOCAL        the size of the variable
         *   a barrier       a hash of its place in the source
         *   an access       the `extern __shared__` array that it uses: see extern_arrays.c */
        uint32_t target;
        struct {
            uint8_t b_type; /* `source_type` is a's */
            uint8_t steps;  /* the registers that each of a and b takes */
        } product;
        FragmentPlace fragment;
        Geometry geometry;
        bool is_in_groups_header; /* a trap: it is one of cooperative_groups.h's own checks */
    };
    Location location;
    uint32_t text_line; /* where its statement starts in the PTX; 0 if the parser made it up */
};

/* Whether it waits for the lanes that its last operand names. */
static inline bool instruction_is_collective(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    if (opcode == OP_BAR || opcode == OP_BARRIER)
        return instruction->flags & FLAG_WARP;
    return opcode == OP_SHFL || opcode == OP_VOTE || opcode == OP_MATCH || opcode == OP_REDUX;
}

/* Of a block's barrier: whether all its threads must come to this very instruction. */
static inline bool instruction_is_aligned_barrier(const Instruction *instruction) {
    return instruction->opcode == OP_BAR || (instruction->flags & FLAG_ALIGNED);
}

/* Whether it is the wait before a matrix instruction, which all 32 lanes must make together. */
static inline bool instruction_needs_whole_warp(const Instruction *instruction) {
    return instruction->opcode == OP_BAR && (instruction->flags & FLAG_WARP) &&
           (instruction->flags & FLAG_ALIGNED);
}

/* Whether it is a piece of a tensor core's instruction that works across a whole warp. */
static inline bool instruction_is_on_matrices(const Instruction *instruction) {
    return instruction->opcode >= OP_MMA && instruction->opcode <= OP_FRAGMENT;
}

static inline bool instruction_uses_texture(const Instruction *instruction) {
    return instruction->opcode >= OP_TEX && instruction->opcode <= OP_SUST;
}

/* For findings: the size of the elements that an access of `size` bytes a lane is meant to move.
 * The loads and stores of a matrix move several in each register. */
static inline uint32_t instruction_element_size(const Instruction *instruction, uint32_t size) {
    if (instruction_uses_texture(instruction))
        return size;
    if (instruction->source_type != TYPE_NONE)
        return MAX_OF(type_bits(instruction->source_type) / 8, 1U);
    return size / instruction->vector;
}

/* Its first operands are its results, and the rest its inputs. */
unsigned instruction_result_count(const Instruction *instruction);

/* A loop with one way out, decided by one comparison of integers. */
typedef struct {
    uint32_t first, end; /* its instructions */
    bool exits_if;       /* the test's result with which a lane leaves */
} CountedLoop;

/* One lane's call of a function that the device's runtime supplies, such as vprintf. */
typedef struct {
    Warp *warp;
    const Instruction *instruction;
    unsigned lane;
    const uint8_t *const *arguments;
} NativeCall;

typedef uint64_t (*NativeFunction)(const NativeCall *call);

typedef enum {
    DECLARED_REGISTER,
    DECLARED_LOCAL,
    DECLARED_KERNEL_PARAMETER,
} DeclaredKind;

/* A name that debug information may refer to. `%r<5>` has the name `%r` and the count 5. */
typedef struct {
    char *name;
    DeclaredKind kind;
    Slot slot;
    uint8_t width;
    uint32_t count;
} Declared;

struct Function {
    char *name;
    bool is_kernel, is_defined;
    bool has_line;
    bool is_from_header; /* its first line is in one of the toolkit's headers */
    bool draws_tickets;  /* a loop takes its work from an atomic counter that blocks share */
    bool has_alloca;
    Slots parameters;
    Slot result;
    uint32_t parameter_bytes; /* a kernel's */
    uint32_t register_bytes, local_bytes;
    uint32_t variable_bytes; /* the part of `local_bytes` that is not for arguments */
    uint32_t max_threads;    /* from __launch_bounds__; 0 without */

    /* Blocks are in an order in which lanes that split meet again at the lowest address. */
    ARRAY_OF(Instruction) code;
    ARRAY_OF(Literal) literals;
    ARRAY_OF(CallSite) calls;
    ARRAY_OF(CountedLoop) loops;
    ARRAY_OF(char *) unsupported;
    /* These two are kept only from PTX that has debug information. */
    ARRAY_OF(Declared) declared;
    const struct Module *module;
    struct Summary *summary; /* only while ptx_mark_usage runs */

    /* For whoever loads and runs it. */
    uint64_t address;
    NativeFunction native; /* stands in for one that is not defined */
    uint32_t max_dynamic_shared;
    int carveout_from_default; /* its preferred share of shared memory, which is only read back */
    uint32_t machine_registers, machine_frame_bytes; /* as ptxas counts them; 0 if not known */
    struct Prepared *prepared;
    struct Footprint *footprint;
};

/* A piece of a symbol's address, in a variable's initial value. */
typedef struct {
    uint64_t offset;
    uint8_t size, shift;
    Literal value;
} Relocation;

struct Variable {
    char *name;
    Space space;
    bool is_managed;
    bool is_weak;   /* every module that uses it defines it, and the first counts */
    bool is_extern; /* in shared memory: the array whose size the launch gives */
    uint64_t size;
    uint32_t element_size, alignment;
    Text initial; /* the first bytes; the rest are zero */
    ARRAY_OF(Relocation) relocations;

    uint64_t address; /* set by whoever loads it */
};

typedef struct Module {
    ARRAY_OF(Function *) functions;
    ARRAY_OF(Variable *) variables;
} Module;

/* Null, with the cause, if the text is not PTX that can be read. */
Module *ptx_parse(const char *text, size_t length, SourceMap *source_map, Error *error);
void ptx_free(Module *module);

const char *ptx_opcode_spelling(Opcode opcode);
Function *ptx_find_function(const Module *module, const char *name);
Variable *ptx_find_variable(const Module *module, const char *name);

/* The PTX text in a fat binary of at most `available` bytes. Null, with the cause, if it has none
 * or only compressed. */
const char *ptx_from_fatbin(const void *fatbin, size_t available, size_t *length, Error *error);

/* A kernel's or variable's name as the user wrote it, for the caller to free. */
char *ptx_source_name(const char *name);

#endif
