/* Finds the header row of a sheet of people, and gives each column a role by its title. */
#ifndef INTAKE_COLUMN_TITLES_H
#define INTAKE_COLUMN_TITLES_H

#include "intake/columns.h"

/* Reads the bytes of a saved file. Free the sheet and the roles whether or not this succeeds. */
bool columns_find(Columns *columns, Sheet *sheet, const Text *saved, Error *error);

#endif
