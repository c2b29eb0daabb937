/* Leads from an error of ptxas or nvlink, which know only the PTX, back to the source. */
#ifndef BUILD_PTX_LINES_H
#define BUILD_PTX_LINES_H

#include "intake/source.h"
#include "wire/finding.h"

/* The PTX line where a kernel's code starts, or else where a function is last called; or 0. */
unsigned ptx_line_of_symbol(const char *ptx, const char *symbol);
/* The student's line that a PTX line came from; no place if that is not known. */
Place ptx_source_place(const char *ptx, unsigned ptx_line, const Source *source);

#endif
