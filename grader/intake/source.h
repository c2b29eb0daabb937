/* A source file as the compiler gets it: clean UTF-8 under a fixed, safe path. nvcc passes file
 * names through a shell, so the user's own name for it is only ever shown. */
#ifndef INTAKE_SOURCE_H
#define INTAKE_SOURCE_H

#include "sandbox/sandbox.h"
#include "system/digest.h"

/* Three folders deep, which leaves room for a header at "../../common/". */
#define SOURCE_ROOT SANDBOX_WORK "/source"
#define SOURCE_PATH SOURCE_ROOT "/a/b/submission.cu"

enum {
    SOURCE_MAX_BYTES = 1 << 20
};

typedef struct {
    char *name;         /* as the user knows it */
    char *sandbox_path; /* as the compiler knows it */
    char *text;
} SourceFile;

typedef struct {
    ARRAY_OF(SourceFile) files; /* the .cu file, then any headers of its own */
    Digest digest;              /* of the .cu file's bytes as they were saved */
} Source;

bool source_load(Source *source, const char *path, const char *name, Error *error);
/* Adds the headers that the file at `path` includes in quotes, and theirs. */
void source_add_headers(Source *source, const char *path);
void source_free(Source *source);

/* The file that a compiler or a debugger means by `sandbox_path`; null if it is not the user's. */
const SourceFile *source_find(const Source *source, const char *sandbox_path);
/* A line's text, counted from 1, for the caller to free; null if there is no such line. */
char *source_line(const SourceFile *file, unsigned line);

#endif
