/* What the files of the PTX parser share.
 *
 * It is a recursive-descent parser: module.c reads the top level, body.c a function's body, and
 * instruction.c one instruction. An instruction that the executor has no single step for is lowered
 * to several (lowering.h). Once a body is read, its blocks are reordered (block_order.c), and once
 * the module is, its accesses are classified for the checkers (flows.c).
 *
 * An instruction that is not understood is no error. It becomes OP_UNSUPPORTED, and is reported
 * only if a thread reaches it. A syntax error leaves through parser_fail, with longjmp, so whatever
 * is allocated must already belong to the Parser or its Module. */
#ifndef VGPU_PTX_PARSER_H
#define VGPU_PTX_PARSER_H

#include <setjmp.h>

#include "vgpu/ptx/lexer.h"
#include "vgpu/ptx/program.h"

typedef enum {
    NAME_REGISTER,
    NAME_LOCAL,
    NAME_KERNEL_PARAMETER,
    NAME_VARIABLE,
    NAME_JUMP_TABLE,
} NameKind;

/* A name declared inside a function. */
typedef struct {
    Token name;
    NameKind kind;
    Slot slot;        /* where it is; of a jump table, its stretch of `table_entries` */
    uint8_t width;    /* a register's */
    bool is_128_bits; /* a register that is kept as two of 64 bits */
    uint32_t count;   /* `%r<5>` declares %r0 to %r4; 0 for a single register */
    Variable *variable;
} Name;

/* A label, or a branch that waits for one. */
typedef struct {
    Token name;
    uint32_t instruction;
} Label;

typedef struct {
    uint64_t number;
    Token path;
    bool is_users;
} SourceFile;

typedef struct {
    uint64_t file, line, column;
    Location resolved;
    bool is_in_groups_header; /* itself, or where it was inlined */
} SourcePosition;

enum {
    RECENT_POSITIONS = 32
};

typedef struct {
    Lexer lexer;
    Token token;
    jmp_buf escape;
    Error *error;
    Module *module;
    bool is_for_debugging; /* its `.target` says so */
    void *symbols;         /* a tsearch tree of the module's functions and variables */

    SourceMap *source_map;
    ARRAY_OF(SourceFile) files;
    SourcePosition recent[RECENT_POSITIONS];
    size_t position_count;
    Location location;
    uint32_t call_site; /* a hash of the latest `.loc` and where that was inlined; 0 for none */
    bool has_no_line;   /* it named line 0 */
    bool has_clusters;  /* some kernel of the module fixes the size of its clusters */

    Function *function;
    uint32_t local_top;
    uint32_t latest_label; /* the last instruction so far that a branch may lead to */
    Token mnemonic;
    Token unknown; /* what to name if the instruction turns out to be unsupported */
    ARRAY_OF(Name) names;
    ARRAY_OF(Label) labels;
    ARRAY_OF(Label) branches;
    ARRAY_OF(Token) table_entries;
} Parser;

/* What stands before a declared name, and its size once the brackets after it are read. */
typedef struct {
    Token name;
    PtxType type;
    uint32_t element_size, alignment;
    uint64_t size;
    bool is_managed;
} Declaration;

/* ---- tokens.c */

_Noreturn void parser_fail(Parser *parser, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
Token parser_advance(Parser *parser);
bool parser_accept(Parser *parser, const char *text);
void parser_expect(Parser *parser, const char *text);
Token parser_expect_word(Parser *parser);
void parser_skip_past(Parser *parser, const char *text);
/* The bits of a signed integer or of a float, as `type` holds them. */
uint64_t parser_number(Parser *parser, PtxType type);
/* Any run of `+ 4` or `- 4`. */
uint64_t parser_addend(Parser *parser);

/* ---- lines.c */

void parser_read_file_table(Parser *parser);
void parser_read_loc(Parser *parser);
/* Whether the latest `.loc` is in the header of cooperative groups, or inlined into it. */
bool parser_is_in_groups_header(const Parser *parser);

/* ---- module.c */

const Symbol *parser_find_symbol(Parser *parser, Token name);
Declaration parser_declaration(Parser *parser);
Variable *parser_variable(Parser *parser, Space space, bool is_extern, Token *name);

/* ---- body.c */

/* Declares a `.param` or `.local`, whose directive has been read. */
Slot parser_declare_slot(Parser *parser, NameKind kind);
/* `index` is which of a range of registers the token names. Null if it is not declared here. */
const Name *parser_find_name(const Parser *parser, Token token, uint32_t *index);
void parser_body(Parser *parser);

/* ---- instruction.c */

void parser_instruction(Parser *parser);
Operand parser_immediate(Parser *parser, uint64_t bits);
/* These add to the instruction's operands. False if what they read is not understood. */
bool parser_read_value(Parser *parser, Instruction *instruction, bool is_address);
bool parser_read_operands(Parser *parser, Instruction *instruction);

/* ---- statement.c */

bool parser_lowers(Token mnemonic);
/* Reads the operands, and emits what stands for the instruction under the guard of `guarded`. False
 * if that form is not supported. */
bool parser_lower(Parser *parser, Token mnemonic, const Instruction *guarded);

/* ---- mnemonic.c */

/* Fills in the opcode and modifiers. False if any of them is unknown. */
bool ptx_decode_mnemonic(Token mnemonic, Instruction *instruction);
bool ptx_apply_modifier(Token word, Instruction *instruction);
/* Takes what stands before the next dot. */
Token ptx_next_word(Token *rest);
/* Takes a spelling without its dot; TYPE_NONE if it is not a type. */
PtxType ptx_type_named(Token spelling);
unsigned ptx_fewest_operands(Opcode opcode);

/* ---- result_flags.c */

/* Sets FLAG_ONLY_COPIED, FLAG_TICKET and FLAG_RESULT_USED. */
void ptx_mark_result_flags(Function *function);

/* ---- flows.c */

/* Sets the `usage` of every access and call, once all of the module's functions have been read. */
void ptx_mark_usage(Module *module);

/* ---- block_order.c */

/* Puts a function's blocks in the order that the executor needs, and finds its counted loops. */
void ptx_order_blocks(Function *function);

#endif
