/* The places in device code that a user can name: `21`, `file.cu:21` or a function. */
#ifndef DEBUG_CODE_LOCATION_H
#define DEBUG_CODE_LOCATION_H

#include "debug/info.h"

/* A line, or a function, with each place where code for it starts. */
typedef struct {
    SourcePlace place;
    ARRAY_OF(const Action *) starts;
} CodeLocation;

/* Each is false, with the cause, if no kernel has code there. Otherwise the caller frees `starts`.
 * A line with no code stands for the next line with code in the same function. */
bool location_of_line(CodeLocation *location, const DebugInfo *info, SourcePlace place,
                      Error *error);
bool location_of_function(CodeLocation *location, const DebugInfo *info, const char *name,
                          Error *error);
/* "21", "file.cu:21", "kernel" or "file.cu:kernel". A bare line is in `file`. */
bool location_parse(CodeLocation *location, const DebugInfo *info, const SourceFile *file,
                    const char *text, Error *error);

#endif
