/* Translates functions to C, builds that with the host's compiler, and loads the result.
 * plan.c and emit.c have the method. */
#ifndef VGPU_TRANSLATE_TRANSLATE_H
#define VGPU_TRANSLATE_TRANSLATE_H

#include "vgpu/ptx/program.h"

#define SHARED(...) __VA_ARGS__
#include "vgpu/translate/interface.inc"
#undef SHARED

/* The instructions that one Callout stands for. If there are several, they are loads of one shape
 * that differ only in their displacements and results, and none depends on another. */
typedef ARRAY_OF(const Instruction *) CalloutRequest;

typedef struct {
    /* Given: a function whose instructions have their forms and handlers, and the bytes that its
     * operands of kind OPERAND_CONSTANT refer to. */
    const Function *function;
    const uint8_t *constants;

    TranslatedCode code;
    ARRAY_OF(CalloutRequest) requests; /* the code expects a Callout for each, in this order */
} Translation;

/* False for a function so large that the compiler would take too long over it. */
bool translate_accepts(const Function *function);
/* Sets each one's `code` and `requests`. False, with the cause, if there is no working compiler.
 * The code stays loaded until the process ends. */
bool translate_functions(Translation *translations, size_t count, Error *error);
/* The C text alone, for the caller to free. It holds nothing of the program but numbers. */
char *translate_to_text(Translation *translations, size_t count);
void translation_free(Translation *translation);

#endif
