/* Refuses a check.c that could not judge anything, or that says something which the judge would
 * silently ignore. */
#ifndef JUDGE_VALIDATION_H
#define JUDGE_VALIDATION_H

#include "include/lab.h"
#include "support/text.h"

/* `lab` may be null. On failure, `culprit` gets the index of the part at fault, if one is. */
bool validate_definition(const LabDefinition *lab, size_t *culprit, Error *error);
/* Refuses a list in which cases follow one that was not written with LAB_CASE. */
bool validate_list(const char *part, const LabCase *cases, size_t room, Error *error);

#endif
