/* Reads a program's debug information from its PTX, and looks things up in it. */
#ifndef DEBUG_INFO_H
#define DEBUG_INFO_H

#include "debug/symbols.h"

/* Zero it, and set `source`, which must outlive it. */
typedef struct {
    const Source *source;
    ARRAY_OF(DebugModule *) modules;
    ARRAY_OF(DebugFunction *) functions;
    CTypes types;
    GHashTable *constants; /* see constants.h; null until it is needed */
} DebugInfo;

/* Adds what a text of PTX holds. One with no debug information adds nothing. */
void debug_info_add(DebugInfo *info, const char *text);
void debug_info_free(DebugInfo *info);

/* The function of that name that has code at that address; null if there is none. */
const DebugFunction *debug_info_function(const DebugInfo *info, const char *linkage_name,
                                         uint64_t address);
/* Looks in the scope, in those around it up to its routine, and then among the globals. The scope
 * may be null. */
const DebugVariable *debug_info_variable(const DebugInfo *info, const Scope *scope,
                                         const char *name);
/* By its whole path, or the end of that. The name is the first `length` bytes of `text`. Null, with
 * the cause, if the user has no such file. */
const SourceFile *debug_info_file(const DebugInfo *info, const char *text, size_t length,
                                  Error *error);

#endif
