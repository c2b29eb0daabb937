/* Dates and times as people, spreadsheets and learning systems write them. A `zone` is a name such
 * as "Europe/Paris", or null for UTC. */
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

/* Takes these spellings:
 *
 *   date   2026-09-24, 24.09.2026, 9/24/26, 24/09/2026, 24-Sep-26, "Thursday, September 24, 2026".
 *          months.c lists the languages in which a month may be named
 *   time   21:26, 21:26:05, 9:26 PM, 21h26, 21.26
 *   zone   Z, -04:00, UTC+2, Europe/Paris, EDT, Eastern Time
 *   whole  ISO 8601, the forms of git and `date`, seconds since 1970, and a spreadsheet's own
 *          number, such as 46289.893
 *
 * One that means two things, as "01/02/2026" and "IST" do, is refused. */
bool moment_parse(const char *text, Moment *moment, Error *error);
/* The same, but an abbreviation such as "IST" means what it does in `zone`, or near it. */
bool moment_parse_in(const char *text, const char *zone, Moment *moment, Error *error);
/* A `zone` for moment_parse_in while the course's is not yet known. An abbreviation with several
 * meanings is then accepted. */
#define MOMENT_ANY_ZONE "*"

/* The ways to read a date such as 01/02/03. */
typedef enum {
    ORDER_DAY_FIRST = 1,
    ORDER_MONTH_FIRST = 2,
    ORDER_YEAR_FIRST = 4,
} DateOrder;

typedef struct {
    unsigned orders; /* those in which it is a date; 0 if its spelling leaves no choice */
    int first, last; /* its year and its day, if the year can come first */
} DateChoice;

DateChoice moment_choice(const char *text);
/* The text with its date in ISO 8601, if one of `orders` alone fits it. For the caller to free. */
char *moment_settle(const char *text, unsigned orders);
/* Whether it is a time of day and no more, such as "6:05 PM". */
bool moment_is_clock(const char *text);

/* The first and the last second that a moment can mean. On the night that the clocks go back, 01:30
 * comes twice, so these are then an hour further apart. */
time_t moment_first(const Moment *moment, const char *zone);
time_t moment_last(const Moment *moment, const char *zone);

typedef struct {
    char text[40];
} MomentText;

/* "2026-09-24 23:59:59 -0400". */
MomentText moment_format(time_t seconds, const char *zone);

#endif
