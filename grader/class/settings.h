/* The files that an instructor gives beside a download. A results folder keeps a copy of each. */
#ifndef CLASS_SETTINGS_H
#define CLASS_SETTINGS_H

#include "class/class.h"

/* Paths. Each may be null, or SETTINGS_NONE to forget the one given before. */
typedef struct {
    const char *course_file, *roster, *times, *groups;
} SettingFiles;

#define SETTINGS_NONE "none"

/* Whether the files can be read, before anything is changed. */
bool settings_check(const SettingFiles *files, const Course *course, Error *error);
/* Takes a new course file and roster; for one that is not given, the file that was given before,
 * if it is still there. */
bool settings_take_policy(Class *class, const SettingFiles *files, Error *error);
/* Takes times and groups for `labs`, an array of ids, or for those that a `lab` column names. */
bool settings_take_sheets(Class *class, const SettingFiles *files, const json_t *labs,
                          Error *error);

#endif
