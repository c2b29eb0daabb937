/* An answer may be several source files that are linked together. Given the main one, this finds
 * the others, its companions. */
#ifndef INTAKE_COMPANIONS_H
#define INTAKE_COMPANIONS_H

#include "course/course.h"
#include "intake/source.h"

/* Whether nvcc would compile a file of that name. */
bool companions_may_include(const char *name);
/* Whether `source` lacks a part of the lab, or uses something that it does not define. */
bool companions_are_wanted(const Source *source, const Lab *lab);
/* Adds to `source` those of `others`, each a file with its headers, that define what it lacks. A
 * file that repeats one of its parts is a rival and no companion. Sets `doubt` if two would do. */
void companions_add(Source *source, const Lab *lab, const Source *others, size_t count,
                    Error *doubt);
/* Adds to a `source` that was loaded from `path` its own headers, and its companions in that
 * folder.
 */
void companions_add_from_disk(Source *source, const Lab *lab, const char *path);

#endif
