/* Parses the messages of nvcc and the tools that it drives, as they read in the C locale. */
#ifndef BUILD_COMPILER_LOG_H
#define BUILD_COMPILER_LOG_H

#include "intake/source.h"
#include "wire/finding.h"

typedef struct {
    char message[400], note[400];
    Place place;
    char symbol[400];  /* the function that it is about, if any */
    bool is_undefined; /* no file defines the symbol */
    bool in_harness;   /* linker only: our own code is what refers to the symbol */
} LogError;

typedef ARRAY_OF(LogError) LogErrors;

/* Whether a line of a log may repeat the student's own words. */
bool log_quotes_source(const char *line);

/* The first error of nvcc's front end or the host compiler. One that lies in a system header is
 * placed at the student's line that led there. */
bool log_find_compiler_error(const char *log, const Source *source, LogError *error);
/* The first warning that device code calls a host function, and so compiles to nothing. Only the
 * student's lines count: NVIDIA's occupancy templates cause this warning in correct code. */
bool log_find_host_call(const char *log, const Source *source, LogError *error);
/* Warnings at the student's lines that are often mistakes. */
LogErrors log_find_telling_warnings(const char *log, const Source *source);
/* The first error of ptxas or nvlink. Its line, if it has one, is a line of the PTX. */
bool log_find_assembler_error(const char *log, LogError *error);
/* The linker's undefined references. */
LogErrors log_find_undefined(const char *log);

#endif
