/* Memory for the arrays that a check.c is handed. Each ends just before read-only pages, so a store
 * past its end crashes at that line, and does not corrupt the heap. */
#ifndef JUDGE_FENCED_H
#define JUDGE_FENCED_H

#include <stddef.h>

/* The memory is zeroed. Null if there is no room. Release it with the same size. */
void *fenced_allocate(size_t size);
void fenced_release(void *array, size_t size);

#endif
