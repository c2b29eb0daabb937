/* Says what one attempt holds for each lab, and keeps the files that matter. */
#ifndef INTAKE_SURVEY_H
#define INTAKE_SURVEY_H

#include "intake/attempts.h"
#include "system/digest.h"

typedef struct {
    const Course *course;
    const char *blobs;             /* the folder that files are kept in */
    Digest *skeletons, *solutions; /* one for each lab */
} Surveyor;

Surveyor surveyor_open(const Course *course, const char *blobs);
void surveyor_close(Surveyor *surveyor);

/* {"labs": {ID: {claim, candidates, problem, unused, notes}}, "written": [...], "upload": N}, as
 * hand_in.h describes them; or {"fault": why} if the files could not be kept. */
json_t *survey_attempt(const Surveyor *surveyor, const Listing *listing, const Attempt *attempt);

#endif
