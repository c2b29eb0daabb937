/* A program's debug information, once it has been read: its functions, their scopes and variables.
 *
 * The device knows nothing of source lines or variables. For each function the debugger gives it a
 * list of *probes*, which are places in the PTX, and the device reports whenever lanes pass one.
 * Each probe has an Action here, which says what that means.
 *
 * nvcc keeps a scalar in a register, and moves it to another at each assignment. Its location lists
 * say which register by the order of the text, which is wrong after a branch that skipped an
 * assignment. So each such variable gets a *cell* of its own in the debugger's frames, and a probe
 * copies the register into the cell wherever the list says that the variable has moved. */
#ifndef DEBUG_SYMBOLS_H
#define DEBUG_SYMBOLS_H

#include <glib.h>

#include "debug/ctype.h"
#include "intake/source.h"
#include "wire/recording.h"

/* The file is null if the line is not the user's. */
typedef struct {
    const SourceFile *file;
    unsigned line;
} SourcePlace;

static inline bool source_places_equal(SourcePlace a, SourcePlace b) {
    return a.file == b.file && a.line == b.line;
}

/* A name in the PTX. The device says where it is. */
typedef struct {
    char *name;
    bool is_known, is_in_frame;
    uint64_t address;
} DebugSymbol;

typedef enum {
    HELD_NOWHERE,
    HELD_IN_CELL,
    HELD_THROUGH_CELL, /* the cell has an address, and the variable is `number` bytes from there */
    HELD_AT_SYMBOL,    /* `number` bytes from it */
    HELD_AS_CONSTANT,  /* `number` is its bits */
} Holding;

typedef struct {
    const char *name;
    const CType *type;
    bool is_parameter;
    Holding holding;
    uint32_t cell;
    const DebugSymbol *symbol;
    uint64_t number;
} DebugVariable;

typedef ARRAY_OF(DebugVariable) DebugVariables;

typedef struct {
    uint64_t low, high;
} CodeRange;

/* A function, an inlined call of one, or a block within either. */
typedef struct Scope Scope;
struct Scope {
    const Scope *parent;  /* null for a function that was not inlined */
    const Scope *routine; /* the innermost function or inlined call; it may be this scope */
    const char *name;     /* of a routine */
    SourcePlace call;     /* of an inlined one */
    ARRAY_OF(CodeRange) ranges;
    DebugVariables variables;
    ARRAY_OF(Scope *) children;
};

typedef enum {
    ACTION_REACH,    /* lanes are at `place` */
    ACTION_COPY,     /* the cell gets the probe's register */
    ACTION_CONSTANT, /* the cell gets `constant` */
    ACTION_FORGET,   /* the cell no longer has a value that we know */
} ActionKind;

/* What it means that a probe has fired. */
typedef struct {
    ActionKind kind;
    SourcePlace place;
    const Scope *scope;
    /* It is the first place in its line, or in its function. Breakpoints go only there. */
    bool starts_line, starts_routine;
    uint32_t cell;
    uint64_t constant;
} Action;

typedef struct DebugModule DebugModule;

typedef struct {
    const char *linkage_name;
    const DebugModule *module;
    Scope *scope;
    const CType *result;
    uint32_t cell_count;
    ARRAY_OF(Probe) probes;
    ARRAY_OF(Action) actions; /* one for each probe */
} DebugFunction;

/* Of one PTX text. */
struct DebugModule {
    Text image;
    struct Elf *elf;
    struct Dwarf *dwarf;
    ARRAY_OF(DebugSymbol) symbols;
    GHashTable *symbols_by_name;
    GStringChunk *names;
    DebugVariables globals;
};

#endif
