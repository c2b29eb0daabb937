/* A hand-in is what one attempt holds for one lab, as a JSON object in the ledger. If it has more
 * than one candidate, it has a problem, and nothing is graded until a person has chosen.
 *
 *   lab, layout, submitters   each submitter has an `id`, and maybe a `name` and an `email`
 *   time, marked_late,        what is known about when it arrived
 *     upload, sequence
 *   origin                    a hash of the plain folder's path, or of what the download held
 *   candidates                the answers that could be graded. Each is a list of files in the
 *                             store, as `name`, `sha256` and `path`, with its headers last. A file
 *                             that is compiled beside the first has `unit`
 *   claim                     how well the candidates fit the lab: see choice.h
 *   incidental                whether they only came along with another lab's answer
 *   problem, chosen           why a person must look, and the candidate that they chose
 *   written, unused, notes    written answers, the other files' names, and notes for `review`
 *   written_sequence,         if the same code came again with other written answers: the
 *     earlier_written         `sequence` at that time, and each earlier `written` with its own
 *   run                       its run's key */
#ifndef INTAKE_HAND_IN_H
#define INTAKE_HAND_IN_H

#include <jansson.h>

#include "intake/source.h"

/* The files to grade, or null if there are none or a person has yet to choose. */
json_t *hand_in_files(const json_t *hand_in);
/* Whether it has nothing for its lab at all. */
bool hand_in_is_empty(const json_t *hand_in);
/* Whether it holds an answer to its lab, under a name that ends in .cu or under any other. */
bool hand_in_is_answer(const json_t *hand_in);
/* The same for two hand-ins with the same code, whatever the files are called. */
Digest hand_in_content(const json_t *hand_in);
/* Each set of written answers that it has had, oldest first, for the caller to release. A version
 * has `written`, and the `layout`, `time`, `marked_late` and `sequence` that it came with. */
json_t *hand_in_written_versions(const json_t *hand_in);
/* Reads those files from the folder `blobs`. Free the source whether or not this succeeds. */
bool hand_in_load(Source *source, const json_t *files, const char *blobs, Error *error);

#endif
