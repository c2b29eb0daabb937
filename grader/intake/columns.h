/* What each column of a sheet of people holds. column_titles.h works that out from a file. */
#ifndef INTAKE_COLUMNS_H
#define INTAKE_COLUMNS_H

#include "intake/sheet.h"

/* The order matters. Of the roles from COLUMN_ID to COLUMN_LMS_ID, the first that a row fills gives
 * the person's own id. */
typedef enum {
    COLUMN_OTHER,
    COLUMN_ID,
    COLUMN_NUMBER,
    COLUMN_LOGIN,
    COLUMN_EMAIL,
    COLUMN_LMS_ID,
    COLUMN_PARTICIPANT, /* Moodle's, which changes with each assignment */
    COLUMN_NAME,
    COLUMN_FIRST_NAME,
    COLUMN_LAST_NAME,
    COLUMN_STUDENT, /* an id beside a name, and otherwise a name */
    COLUMN_GROUP,
    COLUMN_MAYBE_GROUP, /* in a translated worksheet */
    COLUMN_SUBMISSION,  /* the id or the folder that their work comes under */
    COLUMN_TIME,        /* a date, a time of day, or both */
    COLUMN_ZONE,
    COLUMN_LAB,
} ColumnRole;

typedef struct {
    size_t header; /* its row */
    ARRAY_OF(ColumnRole) roles;
    bool is_canvas;        /* its gradebook export */
    size_t moodle_maximum; /* in its offline worksheet, the column after the grade's; else 0 */
} Columns;

/* The first with that role; SIZE_MAX if there is none. */
size_t columns_index(const Columns *columns, ColumnRole role);
bool columns_have(const Columns *columns, ColumnRole role);

#endif
