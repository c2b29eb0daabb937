/* Dates and times as people and learning systems write them. */
#ifndef SYSTEM_MOMENT_H
#define SYSTEM_MOMENT_H

#include <time.h>

#include "support/text.h"

typedef struct {
    struct tm start;
    int span;        /* seconds after `start` that it includes: "23:59" is a whole minute */
    bool whole_day;  /* it names no time of day */
    bool has_offset; /* start.tm_gmtoff holds one; otherwise it is in the course's zone */
} Moment;

/* "2026-09-24 23:59", ISO 8601, "24.09.2026", "9/24/2026" or with an English month name.
 * "01/02/2026" is refused, since it means two things. */
bool moment_parse(const char *text, Moment *moment, Error *error);
bool moment_zone_exists(const char *zone);
/* The first and the last second that it can mean. They are an hour further apart when the clocks
 * go back. `zone` is a name such as "Europe/Paris", or null for UTC. */
time_t moment_first(const Moment *moment, const char *zone);
time_t moment_last(const Moment *moment, const char *zone);

typedef struct {
    char text[40];
} MomentText;

/* "2026-09-24 23:59:59 -0400". */
MomentText moment_format(time_t seconds, const char *zone);

#endif
