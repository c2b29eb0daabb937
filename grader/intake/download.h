/* Turns a download into hand-ins: one for each attempt and lab. See docs/intake.md. The steps
 * are:
 *
 *   listing.h     lists the files of the folder or archive
 *   attempts.h    sorts them by student, as the learning system names them
 *   items.h       reads one attempt's files, and unpacks the archives among them
 *   candidates.h  finds the source files, each with its headers and the files that it links with
 *   choice.h      chooses the answer to each lab among those
 *   survey.h      does the last three for one attempt, and stores the files that matter
 *
 * This file then decides which labs the download is for. */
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
