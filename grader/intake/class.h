/* Reads a class: a folder with a folder, or a loose .cu file, for each student. It pairs each
 * student and lab with one file, and never guesses between two. */
#ifndef INTAKE_CLASS_H
#define INTAKE_CLASS_H

#include "course/course.h"

typedef enum {
    ENTRY_FOUND,
    ENTRY_MISSING,
    ENTRY_UNCLEAR, /* a person must look: see `reason` */
} EntryState;

typedef struct {
    char *student;
    const Lab *lab;
    EntryState state;
    char *path, *name; /* ENTRY_FOUND: the file, and its name within the student's folder */
    Error reason;
} ClassEntry;

typedef ARRAY_OF(ClassEntry) Class;

/* Gives an entry for each student and lab, sorted by both. The labs are `only`, or if that is null
 * those that anyone handed in. The folder `ignored` is passed over. */
bool class_read(Class *class, const char *folder, const Course *course, const Lab *only,
                const char *ignored, Error *error);
void class_free(Class *class);

#endif
