/* The translation units of a build: the files that are compiled, and what each is compiled to. */
#ifndef BUILD_UNITS_H
#define BUILD_UNITS_H

#include "intake/source.h"
#include "sandbox/task.h"

/* A header that makes the other CUDA files part of the first. */
#define UNITS_JOINED "joined.h"

typedef struct {
    const SourceFile *file;
    bool is_cuda;
    char virtual_object[32], gpu_object[32], ptx[64], unoptimised_ptx[32], cubin[32];
} Unit;

/* The first is the source's first file, and its outputs have the names in build/file_names.h. */
typedef ARRAY_OF(Unit) Units;

/* With `joined`, the CUDA files are one unit. Free its items. */
Units units_of(const Source *source, bool joined);
/* The text of UNITS_JOINED, for the caller to free. */
char *units_joining_header(const Source *source);
/* Whether a tool's output shows that device code in one file uses something of another's. */
bool units_share_device_code(const Task *finished);
/* The same, from the PTX of relocatable code. */
bool units_ptx_is_incomplete(const char *ptx);

#endif
