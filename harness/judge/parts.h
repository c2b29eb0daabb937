/* Counts what a part lists. parts.c also answers the questions about a part that judge.h
 * declares. */
#ifndef JUDGE_PARTS_H
#define JUDGE_PARTS_H

#include "include/lab.h"

/* The length of a list of cases that has room for `room`. */
size_t parts_count_listed(const LabCase *cases, size_t room);
size_t parts_count_cases(const LabPart *part);
size_t parts_count_arguments(const LabPart *part);

#endif
