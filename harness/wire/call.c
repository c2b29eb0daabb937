#include "wire/call.h"

#include <string.h>

void call_poison(void *bytes, size_t size) {
    static const uint32_t poison = 0xfff5a5a5;
    char *start = bytes;
    size_t offset = 0;
    for (; offset + sizeof poison <= size; offset += sizeof poison)
        memcpy(start + offset, &poison, sizeof poison);
    if (offset < size)
        memcpy(start + offset, &poison, size - offset);
}
