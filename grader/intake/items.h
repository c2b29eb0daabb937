/* The files of one attempt, in memory, with the archives among them unpacked. */
#ifndef INTAKE_ITEMS_H
#define INTAKE_ITEMS_H

#include "intake/attempts.h"
#include "intake/kinds.h"

typedef struct {
    char *name, *own_name; /* as in AttemptFile; "work.zip/a.cu" within an archive */
    uint64_t upload;
    FileKind kind;
    Text saved;    /* kept for text and documents */
    char *text;    /* clean; null if it is not text */
    char *problem; /* a sentence, if it may hold an answer but cannot be read */
} Item;

typedef ARRAY_OF(Item) Items;

Items items_read(const Listing *listing, const Attempt *attempt);
void items_free(Items *items);

#endif
