/* Any text, as the format of a kernel's printf. What follows its first null is the arguments. */
#include "fuzz.h"
#include "vgpu/exec/format.h"

typedef struct {
    FormatArguments base;
    const uint8_t *bytes;
    size_t left;
} Arguments;

static uint64_t next(FormatArguments *base, size_t size) {
    Arguments *arguments = (Arguments *)base;
    uint64_t value = 0;
    FUZZ_REQUIRE(size == 4 || size == 8);
    size = MIN_OF(size, arguments->left);
    memcpy(&value, arguments->bytes, size);
    arguments->bytes += size;
    arguments->left -= size;
    return value;
}

static const char *string_at(FormatArguments *base, uint64_t address) {
    (void)base;
    return address % 2 ? "%n text" : NULL;
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    char *format = fuzz_string(bytes, size);
    size_t skipped = MIN_OF(strlen(format) + 1, size);
    Arguments arguments = {{next, string_at}, bytes + skipped, size - skipped};
    Text text = {0};
    format_append(&text, format, &arguments.base);
    FUZZ_REQUIRE(strchr(format, '%') || strcmp(text_string(&text), format) == 0);
    FUZZ_REQUIRE(text.length <= size * FORMAT_WIDEST);
    text_free(&text);
    free(format);
    return 0;
}
