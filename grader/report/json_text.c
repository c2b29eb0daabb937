#include "report/json_text.h"

static int append_piece(const char *bytes, size_t size, void *text) {
    text_append(text, bytes, size);
    return 0;
}

void json_text_append(Text *text, const json_t *value) {
    /* Enough digits for any score or time, and few enough that 32.3 reads 32.3. */
    json_dump_callback(value, append_piece, text,
                       JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(10));
    text_format(text, "\n");
}
