/* Rewrites the command lines of nvcc and of the linker, so that a project which was written for a
 * real GPU builds for the virtual one. Nothing is dropped but what is replaced. */
#ifndef BUILD_NVCC_WORDS_H
#define BUILD_NVCC_WORDS_H

#include "system/string_list.h"

enum {
    NVCC_DEVICE_TARGET = 90 /* the virtual GPU's compute capability, times ten */
};

/* Appends nvcc's arguments, with one target in place of all that they name: the newest that the
 * virtual GPU runs. False, with the cause, for an option that cannot be honoured. */
bool nvcc_words_rewrite(const char *const *given, Strings *words, Error *error);
/* Whether they ask for a standard before C++17; and the change of each such word to C++17. */
bool nvcc_words_have_old_standard(const Strings *words);
void nvcc_words_raise_standard(Strings *words);

/* Appends the linker's arguments. If they name CUDA's runtime or another of NVIDIA's libraries,
 * libvgpu.so in `libraries` takes the place of them all. True if they name another. */
bool nvcc_words_rewrite_link(const char *const *given, const char *libraries, Strings *words);

#endif
