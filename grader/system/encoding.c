#include "system/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "support/alloc.h"
#include "system/utf8.h"

/* What text pasted from slides and web pages brings along. The first match counts. */
static const struct {
    const char *from, *to;
} replacements[] = {
    {"\r\r\n", "\n"},      {"\r\n", "\n"}, {"\r", "\n"}, {"\x1a", ""}, /* DOS end of file */
    {"\xef\xbb\xbf", ""},                                              /* byte order mark */
    {"\xe2\x80\x8b", ""},                                              /* zero-width space */
    {"\xc2\xa0", " "},                                                 /* no-break space */
    {"\xe2\x80\xaf", " "},                                             /* narrow no-break space */
    {"\xe3\x80\x80", " "},                                             /* ideographic space */
};

/* Null if the bytes are not text in that encoding. */
static char *convert(const char *bytes, size_t size, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = 3 * size;
    char *converted = alloc_zeroed(room + 1, 1);
    char *in = (char *)bytes, *out = converted;
    bool ok = iconv(converter, &in, &size, &out, &room) != (size_t)-1 &&
              strlen(converted) == (size_t)(out - converted);
    iconv_close(converter);
    if (ok)
        return converted;
    free(converted);
    return NULL;
}

/* A program's first character is ASCII, so its zero bytes give the encoding even with no mark. */
static const char *wide_encoding(const char *bytes, size_t size) {
    if (size < 4)
        return size == 2 && memcmp(bytes, "\xff\xfe", 2) == 0 ? "UTF-16LE" : NULL;
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1]))
        return !bytes[2] && !bytes[3] ? "UTF-32LE" : "UTF-16LE";
    if (!bytes[0] && !bytes[1])
        return "UTF-32BE";
    return memcmp(bytes, "\xfe\xff", 2) == 0 || !bytes[0] ? "UTF-16BE" : NULL;
}

static char *decode(const char *bytes, size_t size) {
    const char *wide = wide_encoding(bytes, size);
    if (wide)
        return convert(bytes, size, wide);
    while (size > 0 && bytes[size - 1] == '\0')
        size--;
    if (memchr(bytes, '\0', size))
        return NULL;
    size_t mark = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    char *text = alloc_substring(bytes + mark, size - mark);
    if (utf8_is_valid(text))
        return text;
    char *converted = convert(text, size - mark, "WINDOWS-1252");
    if (!converted) /* five byte values mean nothing there */
        converted = convert(text, size - mark, "ISO-8859-1");
    free(text);
    return converted;
}

char *encoding_clean(const char *bytes, size_t size) {
    char *decoded = decode(bytes, size);
    if (!decoded)
        return NULL;
    Text clean = {0};
    for (const char *next = decoded; *next;) {
        size_t plain = strcspn(next, "\r\x1a\xef\xe2\xc2\xe3"), i = 0; /* what those start with */
        text_append(&clean, next, plain);
        next += plain;
        if (!*next)
            break;
        while (i < COUNT_OF(replacements) && !text_starts_with(next, replacements[i].from))
            i++;
        if (i == COUNT_OF(replacements)) {
            text_append(&clean, next++, 1);
        } else {
            text_append(&clean, replacements[i].to, strlen(replacements[i].to));
            next += strlen(replacements[i].from);
        }
    }
    free(decoded);
    return text_take(&clean);
}

char *encoding_of_name(const char *name, bool from_zip) {
    if (utf8_is_valid(name))
        return alloc_string(name);
    char *converted = convert(name, strlen(name), from_zip ? "CP437" : "WINDOWS-1252");
    return converted ? converted : alloc_required(convert(name, strlen(name), "ISO-8859-1"));
}
