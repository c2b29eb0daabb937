/* From a download's attempts to hand-ins: one for each attempt and lab. See docs/intake.md. */
#ifndef INTAKE_DOWNLOAD_H
#define INTAKE_DOWNLOAD_H

#include "intake/attempts.h"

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

#endif
