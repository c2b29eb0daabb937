/* The architecture and the language that a file is compiled for.
 *
 * Nobody tells the grader how the student ran nvcc, and valid CUDA must not fail for a guess of
 * ours. So a build starts with the least that any GPU can run, and is made again with more for as
 * long as a failure shows that more could help. Both back ends then use the same dialect. */
#ifndef BUILD_DIALECT_H
#define BUILD_DIALECT_H

#include "build/machine.h"
#include "course/nvcc_flags.h"
#include "intake/source.h"

typedef struct {
    unsigned architecture; /* 80 for compute_80 */
    bool is_specific;      /* compute_90a */
    bool is_relocatable, relaxes_constexpr, is_cxx20, uses_openmp;
} Dialect;

/* From the lab's flags, and from what would compile at any architecture but mean something else. */
Dialect dialect_first(const Machine *machine, const NvccFlags *flags, const Source *source);
/* Adds what an error's message asks for. False if that is nothing new. */
bool dialect_widen(Dialect *dialect, const char *message);
/* Whether the message asks for a GPU after the virtual one. */
bool dialect_is_too_new(const char *message);

enum {
    DIALECT_MOST_CANDIDATES = 10
};

/* For an error that does not say what it lacks: the dialects to try, from the least to the widest.
 * Returns how many there are. */
size_t dialect_candidates(const Dialect *dialect, const NvccFlags *flags, const char *message,
                          Dialect candidates[DIALECT_MOST_CANDIDATES]);

/* Flags for nvcc. The architecture is given apart, since it is spelt for one back end. */
void dialect_add_language(const Dialect *dialect, Strings *argv);
void dialect_add_virtual_target(const Dialect *dialect, Strings *argv);
void dialect_add_gpu_target(const Dialect *dialect, const Machine *machine, Strings *argv);
bool dialect_suits_gpu(const Dialect *dialect, const Gpu *gpu);

#endif
