/* An element of an array that a part left wrong, for the virtual GPU to find the line behind it. */
#ifndef WIRE_ELEMENT_H
#define WIRE_ELEMENT_H

#include <stdint.h>

typedef struct {
    uint32_t argument; /* from 1; 0 if there is no such element */
    uint32_t is_untouched;
    uint64_t index;
    uint8_t bytes[8]; /* what it held */
} WrongElement;

#endif
