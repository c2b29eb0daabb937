/* Reads a lab from its folder and its lab.yaml. */
#ifndef COURSE_LAB_READER_H
#define COURSE_LAB_READER_H

#include "course/lab.h"

/* Reads labs/<id>/lab.yaml under `course_folder`. A mistake in it is reported with its line.
 * Free the lab whether or not this succeeds. */
bool lab_load(Lab *lab, const char *course_folder, const char *id, Error *error);

#endif
