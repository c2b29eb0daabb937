#include "wire/call.h"

#include <string.h>

void call_store_element(LabType type, void *array, size_t index, double value) {
    switch (type) {
    case LAB_INT:
        ((int *)array)[index] = (int)value;
        break;
    case LAB_UNSIGNED:
        ((unsigned *)array)[index] = (unsigned)value;
        break;
    case LAB_SIZE:
        ((size_t *)array)[index] = (size_t)value;
        break;
    case LAB_FLOAT:
        ((float *)array)[index] = (float)value;
        break;
    case LAB_DOUBLE:
        ((double *)array)[index] = value;
        break;
    case LAB_BYTE:
        ((unsigned char *)array)[index] = (unsigned char)value;
        break;
    }
}

double call_load_element(LabType type, const void *array, size_t index) {
    switch (type) {
    case LAB_INT:
        return ((const int *)array)[index];
    case LAB_UNSIGNED:
        return ((const unsigned *)array)[index];
    case LAB_SIZE:
        return (double)((const size_t *)array)[index];
    case LAB_FLOAT:
        return ((const float *)array)[index];
    case LAB_DOUBLE:
        return ((const double *)array)[index];
    case LAB_BYTE:
        break;
    }
    return ((const unsigned char *)array)[index];
}

void call_poison(void *bytes, size_t size) {
    static const uint32_t poison = 0xfff5a5a5;
    char *start = bytes;
    size_t offset = 0;
    for (; offset + sizeof poison <= size; offset += sizeof poison)
        memcpy(start + offset, &poison, sizeof poison);
    if (offset < size)
        memcpy(start + offset, &poison, size - offset);
}
