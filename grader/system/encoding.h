/* Undoes the ways in which editors save text, so that none of them changes a grade. */
#ifndef SYSTEM_ENCODING_H
#define SYSTEM_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

/* UTF-8, UTF-16, UTF-32 or Windows-1252 becomes UTF-8 with plain line ends and plain spaces, and
 * keeps its line numbers. For the caller to free; null if the bytes are not text. */
char *encoding_clean(const char *bytes, size_t size);
/* A file's name in UTF-8, for the caller to free. Old zip files have a code page of their own. */
char *encoding_of_name(const char *name, bool from_zip);

#endif
