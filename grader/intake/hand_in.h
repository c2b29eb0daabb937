/* A hand-in is what one attempt holds for one lab, as the JSON that docs/formats.md describes. Its
 * `candidates` are the answers that could be graded, each a list of files in the store. If there is
 * more than one, it has a `problem`, and nothing is graded until a person has set `chosen`. */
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
