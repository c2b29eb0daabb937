/* Serialises files and labs as JSON, to be sent to a grader on another machine. Names and
 * contents may be any bytes, so both travel as Base64. */
#ifndef CLASS_PARCEL_H
#define CLASS_PARCEL_H

#include <jansson.h>

#include "course/course.h"
#include "intake/source.h"

json_t *parcel_of_bytes(const char *bytes, size_t size);
json_t *parcel_of_string(const char *string);
/* Empty unless `parcel` is one of those. */
Text parcel_bytes(const json_t *parcel);

/* Adds a file to `files`, an object, under a relative name. */
bool parcel_add_file(json_t *files, const char *path, const char *name, Error *error);
/* Adds all of a lab, and its solution, as they lie in a course's folder. */
bool parcel_add_lab(json_t *files, const Lab *lab, Error *error);
/* Writes such files below `folder`, which is absolute. It refuses a name that leads out of it. */
bool parcel_unpack(const json_t *files, const char *folder, Error *error);

json_t *parcel_of_source(const Source *source);
/* Free the source whether or not this succeeds. */
bool parcel_source(const json_t *parcel, Source *source, Error *error);

#endif
