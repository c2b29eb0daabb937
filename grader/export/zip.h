/* Writes a zip file, which appears whole or not at all. */
#ifndef EXPORT_ZIP_H
#define EXPORT_ZIP_H

#include <locale.h>

#include "system/files.h"

typedef struct {
    struct archive *archive;
    Text bytes;
    bool failed;
    locale_t locale;
} Zip;

/* `zip` must not move until it is closed. */
void zip_open(Zip *zip);
void zip_add(Zip *zip, const char *name, const Text *contents, bool is_program);
/* Frees the zip, and writes it unless `path` is null. */
bool zip_close(Zip *zip, const char *path, Error *error);

#endif
