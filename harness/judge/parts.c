#include "judge/parts.h"

#include <string.h>

#include "judge/judge.h"

size_t parts_count_listed(const LabCase *cases, size_t room) {
    size_t count = 0;
    while (count < room && cases[count].listed)
        count++;
    return count;
}

size_t parts_count_cases(const LabPart *part) {
    return parts_count_listed(part->cases, LAB_MAX_CASES);
}

size_t parts_count_arguments(const LabPart *part) {
    size_t count = 0;
    while (count < LAB_MAX_ARGUMENTS && part->arguments[count].name)
        count++;
    return count;
}

bool judge_part_is_timed(const LabPart *part) {
    return part->timed.listed || part->timed_cases[0].listed;
}

size_t judge_count_timed_cases(const LabPart *part) {
    return parts_count_listed(part->timed_cases, LAB_MAX_TIMED_CASES);
}

size_t judge_count_hidden_cases(const LabPart *part) {
    size_t count = parts_count_cases(part);
    return count > 0 ? part->cases[count - 1].hidden : 0;
}

size_t judge_count_group(const LabPart *part, const char *group) {
    size_t count = 0;
    for (size_t i = 0; i < LAB_MAX_CASES && part->cases[i].listed; i++)
        count += part->cases[i].group && strcmp(part->cases[i].group, group) == 0;
    return count;
}

TimedKey judge_timed_key(const LabPart *part) {
    TimedKey key;
    if (judge_count_timed_cases(part) > 0)
        SET_FIELD(key.text, "%s:%s", part->name, part->timed.name);
    else
        SET_FIELD(key.text, "%s", part->name);
    return key;
}
