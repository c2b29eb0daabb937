/* Reads a roster from a CSV file or a workbook, as registrars, learning systems and people write
 * them. */
#ifndef INTAKE_ROSTER_FILE_H
#define INTAKE_ROSTER_FILE_H

#include "course/course.h"
#include "intake/roster.h"

/* Reads the file at `path`, which errors call `name`. If it has a `lab` column and `lab` is not
 * null, only that lab's rows count. Free the roster whether or not this succeeds. */
bool roster_load(Roster *roster, const char *path, const char *name, const Course *course,
                 const Lab *lab, Error *error);
/* Whether each person's time has one meaning. `zone` is as for moment_parse_in. */
bool roster_check_times(const Roster *roster, const char *name, const char *zone, Error *error);

#endif
