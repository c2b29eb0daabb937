#include "vgpu/exec/format.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "vgpu/exec/memory.h"

/* The conversion is rebuilt from checked pieces, so the program's format is never the host's. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void append_value(Text *text, const char *options, const char *length, char conversion,
                         FormatArguments *arguments) {
    char format[64];
    bool is_long = length[0] && length[0] != 'h';
    bool is_integer = strchr("diouxX", conversion) != NULL;
    const char *host_length = "";
    if (is_integer)
        host_length = is_long ? "ll" : length;
    SET_FIELD(format, "%%%s%s%c", options, host_length, conversion);
    bool is_int = (is_integer && !is_long) || conversion == 'c';
    uint64_t value = arguments->next(arguments, is_int ? 4 : 8);
    if (conversion == 's') {
        const char *string = arguments->string_at(arguments, value);
        text_format(text, format, string ? string : "(null)");
    } else if (conversion == 'p') {
        text_format(text, format, address_as_pointer(value));
    } else if (is_integer && is_long) {
        text_format(text, format, (long long)value);
    } else if (is_integer || conversion == 'c') {
        text_format(text, format, (int)value);
    } else {
        double number = 0;
        memcpy(&number, &value, sizeof number);
        text_format(text, format, number);
    }
}
#pragma GCC diagnostic pop

static bool is_too_wide(const char *options) {
    for (; *options; options++)
        if (isdigit((unsigned char)*options) && strtoull(options, NULL, 10) > FORMAT_WIDEST)
            return true;
    return false;
}

/* `start` is at a percent sign. Returns what follows the conversion. */
static const char *append_conversion(Text *text, const char *start, FormatArguments *arguments) {
    enum {
        LONGEST_OPTIONS = 8
    };
    size_t option_count = strspn(start + 1, "-+ #0123456789.*");
    const char *length_start = start + 1 + option_count;
    size_t length_count = strspn(length_start, "hlzjt");
    char conversion = length_start[length_count];
    if (!conversion || !strchr("diouxXcspfFeEgGaA", conversion) || length_count > 2 ||
        option_count > LONGEST_OPTIONS) {
        text_append(text, "%", 1);
        return start + (start[1] == '%' ? 2 : 1);
    }
    Text options = {0};
    for (const char *c = start + 1; c < length_start; c++) {
        if (*c == '*')
            text_format(&options, "%d", (int)arguments->next(arguments, 4) % 1000);
        else
            text_append(&options, c, 1);
    }
    char length[3];
    SET_FIELD(length, "%.*s", (int)length_count, length_start);
    append_value(text, is_too_wide(text_string(&options)) ? "" : text_string(&options), length,
                 conversion, arguments);
    text_free(&options);
    return length_start + length_count + 1;
}

void format_append(Text *text, const char *format, FormatArguments *arguments) {
    while (*format) {
        size_t plain = strcspn(format, "%");
        text_append(text, format, plain);
        format += plain;
        if (*format)
            format = append_conversion(text, format, arguments);
    }
}
