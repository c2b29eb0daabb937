/* PTX values as plain numbers. A long double holds every 64-bit integer and every double. */
#ifndef VGPU_INQUIRY_NUMBERS_H
#define VGPU_INQUIRY_NUMBERS_H

#include "vgpu/inquiry/listing.h"

typedef long double Number;

/* PTX keeps an `int` in an unsigned type wherever the sign makes no difference, so this takes all
 * integers of 32 bits or more as signed. */
Number number_from(uint64_t bits, PtxType type);
uint64_t number_bits(Number number, PtxType type);
Name number_name(uint64_t bits, PtxType type);
/* Whether number_apply knows the operation. */
bool number_has_operator(Opcode opcode);
/* "+", and how tightly it binds in C; null for an operation that C writes as a call. */
const char *number_operator(Opcode opcode, int *precedence);
Number number_apply(Opcode opcode, PtxType type, Number a, Number b);
/* "<=", for a set of RELATION_ bits; "?" for the sets that always hold, or never do. */
const char *number_relation(unsigned relations);

#endif
