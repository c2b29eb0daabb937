/* Works out which lab a file answers. This only chooses the lab: no verdict rests on it. */
#ifndef INTAKE_IDENTIFY_H
#define INTAKE_IDENTIFY_H

#include "course/course.h"

/* The lab whose id is in the file's name, whatever its case and separators; or null. */
const Lab *identify_by_name(const Course *course, const char *file_name);
/* The lab with the most parts defined in the source; null if there is none, or a tie. */
const Lab *identify_by_parts(const Course *course, const char *source_text);
/* By its name, unless it defines none of that lab's parts and some of another's. */
const Lab *identify(const Course *course, const char *file_name, const char *source_text);

#endif
