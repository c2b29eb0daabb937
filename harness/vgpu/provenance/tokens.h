/* A blind call hides some of a part's inputs from its host code, to show that kernels do the work.
 *
 * Problem. A host that has seen the inputs can compute the results, and spell them to a kernel in
 * anything that it sends: a pointer, a launch's shape, one argument. If the results are few, or an
 * honest host sends a large table too, no count of its words can tell the two apart.
 *
 * Method. Each word of a hidden input is replaced with a token, which is a serial number in the
 * form of a NaN. The host can copy tokens, but it learns nothing from them. A kernel runs on a
 * private copy of memory, in which each token is redeemed for its value, and every word that it
 * changes goes back as a new token. The outputs are redeemed at the end. So they are right only if
 * the host did nothing with the data but move it.
 *
 * Invariant: past any limit, tokens are left unredeemed or values are lost. The outputs are then
 * wrong, so a limit never clears a host. */
#ifndef VGPU_PROVENANCE_TOKENS_H
#define VGPU_PROVENANCE_TOKENS_H

#include "vgpu/exec/memory.h"

/* An allocation whose storage is a private copy for now. */
typedef struct {
    Allocation *allocation;
    uint8_t *storage; /* its own, which holds tokens */
} Revealed;

/* It is empty when zeroed. */
typedef struct {
    ARRAY_OF(uint32_t) values; /* by the token's serial number */
    ARRAY_OF(Revealed) revealed;
    uint64_t bytes_copied;
} Tokens;

/* Each of these two changes only whole words. */
void tokens_issue(Tokens *tokens, uint8_t *bytes, size_t size);
void tokens_redeem(const Tokens *tokens, uint8_t *bytes, size_t size);

/* Before and after a kernel, or a routine of a library. The host must free nothing in between. */
void tokens_reveal(Tokens *tokens, const Memory *memory);
void tokens_conceal(Tokens *tokens);

void tokens_free(Tokens *tokens);

#endif
