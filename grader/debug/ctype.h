/* The types of a program's variables, and of the expressions that are made from them. Typedefs and
 * qualifiers are seen through. */
#ifndef DEBUG_CTYPE_H
#define DEBUG_CTYPE_H

#include <stdint.h>

#include "support/alloc.h"
#include "support/text.h"

enum {
    /* Damaged debug information may have types that contain themselves, so recursion stops here. */
    CTYPE_MOST_DEPTH = 32
};

typedef enum {
    CTYPE_VOID,
    CTYPE_SIGNED,
    CTYPE_UNSIGNED,
    CTYPE_BOOL,
    CTYPE_ENUM,
    CTYPE_FLOAT,
    CTYPE_POINTER,
    CTYPE_REFERENCE,
    CTYPE_ARRAY,
    CTYPE_STRUCT,
} CTypeKind;

typedef struct CType CType;

/* A member of a struct, or an enumerator. */
typedef struct {
    const char *name; /* null for a base class, and for a struct or union that has no name */
    const CType *type;
    uint64_t offset;               /* of an enumerator: its value */
    unsigned first_bit, bit_count; /* of a bit field */
} Member;

struct CType {
    CTypeKind kind;
    const char *name; /* null for pointers, references and arrays */
    uint64_t size;
    const CType *target; /* what it points to, or its element */
    uint64_t count;      /* of an array; 0 if that is not known */
    ARRAY_OF(Member) members;
};

/* Owns types. It is empty when zeroed. */
typedef struct {
    ARRAY_OF(CType *) declared, derived;
} CTypes;

extern const CType ctype_void, ctype_bool, ctype_char, ctype_int, ctype_unsigned, ctype_long,
    ctype_unsigned_long, ctype_float, ctype_double, ctype_dim3;

CType *ctypes_add(CTypes *types, CTypeKind kind, const char *name, uint64_t size);
const CType *ctypes_pointer(CTypes *types, const CType *target);
const CType *ctypes_array(CTypes *types, const CType *element, uint64_t count);
/* One of C's own, such as "unsigned short", or of the program's. Null if there is none. */
const CType *ctypes_named(const CTypes *types, const char *name);
/* The enum that has that enumerator, whose value it gives; or null. */
const CType *ctypes_enumerator(const CTypes *types, const char *name, uint64_t *value);
void ctypes_free(CTypes *types);

bool ctype_is_integer(const CType *type);
bool ctype_is_signed(const CType *type);
/* An integer, a float or a pointer, of a size that can be computed with. */
bool ctype_is_scalar(const CType *type);
/* Looks in base classes and nameless members too; the offset is from the start of the whole. */
bool ctype_find_member(const CType *type, const char *name, Member *found);
void ctype_append_name(Text *text, const CType *type);

#endif
