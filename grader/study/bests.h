/* A workspace's memory of each part's best result, with the files that earned it. A best has
 * `score`, `max_score`, `timing`, and as `files` the SHA-256 of each, under which .grader/best/
 * keeps it. */
#ifndef STUDY_BESTS_H
#define STUDY_BESTS_H

#include "study/workspace.h"

/* Keeps `source` for each part in which `record` beats the best so far. A part that is better or
 * worse than that best gets it as its "earlier_best". */
bool bests_update(Workspace *workspace, const Lab *lab, const Source *source, json_t *record,
                  Error *error);
/* Null if the part has never been checked. */
const json_t *bests_of_part(const Workspace *workspace, const Lab *lab, const char *part);
/* Puts back the files of that best. Any that would be replaced is backed up, and named in
 * `backups`. */
bool bests_restore(const Workspace *workspace, const json_t *best, Strings *backups, Error *error);

/* A line for the parts of a record that became better, and one for those that became worse. */
void bests_append_news(Text *text, const json_t *record);
/* A row for each part of the lab. */
void bests_append_table(Text *text, const Workspace *workspace, const Lab *lab);

#endif
