/* Reads the format of a kernel's printf, which may be any text. */
#ifndef VGPU_EXEC_FORMAT_H
#define VGPU_EXEC_FORMAT_H

#include <stdint.h>

#include "support/text.h"

enum {
    FORMAT_WIDEST = 9999 /* a conversion with a greater width or precision gets neither */
};

/* The first member of a struct that knows where they are. */
typedef struct FormatArguments FormatArguments;
struct FormatArguments {
    uint64_t (*next)(FormatArguments *arguments, size_t size);
    const char *(*string_at)(FormatArguments *arguments, uint64_t address); /* null if none is */
};

/* What is no conversion is copied as it is. */
void format_append(Text *text, const char *format, FormatArguments *arguments);

#endif
