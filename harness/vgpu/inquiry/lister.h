/* What the files that list edits to kernels share: the list, and the variables, parameters and
 * special registers that an edit could bring into one function. */
#ifndef VGPU_INQUIRY_LISTER_H
#define VGPU_INQUIRY_LISTER_H

#include "vgpu/inquiry/edit.h"
#include "vgpu/inquiry/record.h"

typedef struct {
    Term term;
    uint32_t from; /* the first instruction that could use it */
} Candidate;

typedef struct {
    const Record *record;
    Routine *routine;
    Edits *edits;
    ARRAY_OF(Candidate) candidates;
    bool has_axis[AXES]; /* some launch is longer than 1 along it */
} Lister;

/* Replaces the candidates with those of the lister's routine. */
void lister_find_candidates(Lister *lister);
/* Whether the source could name that candidate at the instruction `at`. */
bool lister_is_in_scope(const Lister *lister, size_t index, uint32_t at);
void lister_add(const Lister *lister, unsigned rank, Edit edit);

Term term_of_constant(Number number, PtxType type);
Term term_of_special(SpecialRegister special);
bool term_is_special(const Term *term);

#endif
