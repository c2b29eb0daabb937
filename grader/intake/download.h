/* From a download's attempts to hand-ins: one for each attempt and lab. See docs/intake.md. */
#ifndef INTAKE_DOWNLOAD_H
#define INTAKE_DOWNLOAD_H

#include "intake/attempts.h"
#include "intake/source.h"

typedef struct {
    const Course *course;
    const Lab *only;       /* the one lab to take; or null for those that anyone handed in */
    const json_t *offered; /* the ids of the labs that may be taken; null for all */
    const char *blobs;     /* the folder that files are kept in */
    size_t jobs;
} DownloadRequest;

/* {path, layout, is_folder, labs, notes, hand_ins}; `labs` is empty if no file matches one. Null,
 * with the cause, if the files could not be kept. */
json_t *download_read(const Attempts *attempts, const DownloadRequest *request, Error *error);

/* The files to grade, or null if there are none or a person has yet to choose. */
json_t *hand_in_files(const json_t *hand_in);
/* Whether it has nothing for its lab at all. */
bool hand_in_is_empty(const json_t *hand_in);
/* The same for two hand-ins with the same code, whatever its names. */
Digest hand_in_content(const json_t *hand_in);
/* Free the source whether or not this succeeds. */
bool hand_in_load(Source *source, const json_t *files, const char *blobs, Error *error);

#endif
