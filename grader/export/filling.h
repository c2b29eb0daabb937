/* Fills grades into a sheet that came from a learning system. canvas.c and moodle.c find the
 * column. */
#ifndef EXPORT_FILLING_H
#define EXPORT_FILLING_H

#include "class/groups.h"
#include "export/export.h"
#include "intake/matching.h"

/* Whether the class has results for that lab, and the export asks for them. */
bool filling_wants(const Export *export, const Lab *lab);
/* Puts each person's score in `column`, scaled to the points in the cell `maximum` and with its
 * decimal mark. A cell is blanked where there is no verdict, and left alone where there is no
 * record. */
bool filling_fill(const Export *export, Roster *sheet, const Lab *lab, size_t column,
                  const char *maximum, Text *summary, Error *error);
/* If the record is a Moodle group's and no person's, that group as the sheet spells it;
 * otherwise null. */
const char *filling_group_of(const Groups *groups, const json_t *record);
bool filling_save(const Export *export, Roster *sheet, Error *error);

#endif
