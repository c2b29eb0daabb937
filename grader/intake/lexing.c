#include "intake/lexing.h"

#include <string.h>

#include "support/text.h"

size_t lexing_comment_length(const char *text) {
    if (text_starts_with(text, "//"))
        return strcspn(text, "\n");
    if (!text_starts_with(text, "/*"))
        return 0;
    const char *end = strstr(text + 2, "*/");
    return end ? (size_t)(end - text) + 2 : strlen(text);
}

size_t lexing_literal_length(const char *text) {
    if (*text != '"' && *text != '\'')
        return 0;
    size_t length = 1;
    while (text[length] && text[length] != '\n' && text[length] != *text)
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == *text);
}
