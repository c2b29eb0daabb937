/* A learner's folder: a file for each lab, and their progress under .grader. Nothing in it names an
 * absolute path, so it can be moved. See docs/students.md. */
#ifndef STUDY_WORKSPACE_H
#define STUDY_WORKSPACE_H

#include <jansson.h>

#include "course/course.h"
#include "intake/source.h"
#include "system/digest.h"
#include "system/layout.h"

#define WORKSPACE_STATE LAYOUT_WORKSPACE_STATE
#define WORKSPACE_PROGRESS WORKSPACE_STATE "/progress.json"
#define WORKSPACE_ANSWERS "answers.md"

typedef struct {
    Path folder;
    const Course *course;
    json_t *progress;
} Workspace;

/* The workspace that `start`, a folder, lies in. */
bool workspace_find(const char *start, Path *folder);
/* Close the workspace whether or not these succeed. `create` starts the progress afresh if there is
 * none, or if it is damaged, which it then keeps as a backup. */
bool workspace_open(Workspace *workspace, const char *folder, const Course *course, Error *error);
bool workspace_create(Workspace *workspace, const char *folder, const Course *course, Error *error);
void workspace_close(Workspace *workspace);
/* Takes in what another command has saved since. */
void workspace_reload(Workspace *workspace);

/* ---- Progress is one JSON file with sections of named values. Unknown sections are kept.
 *
 *   given    for each file, its digest as it was handed out
 *   seen     for each lab, its file's digest when a lab was last chosen
 *   current  the lab that was chosen
 *   passed   the labs that have passed at least once
 *   hints    for each lab, how many stages of each hint have been shown, by TODO or, for speed,
 *            by part
 *   best     for each lab, each part's best result; see bests.h */

json_t *workspace_recall(const Workspace *workspace, const char *section, const char *name);
/* Sets that one value, or with null removes it, and saves. Takes over `value`. */
bool workspace_remember(Workspace *workspace, const char *section, const char *name, json_t *value,
                        Error *error);
/* The same for every value of an object. */
bool workspace_remember_all(Workspace *workspace, const char *section, json_t *values,
                            Error *error);

/* ---- Files. */

Path workspace_path(const Workspace *workspace, const char *name);
Path workspace_lab_file(const Workspace *workspace, const Lab *lab);
/* Empty if the file cannot be read. */
Digest workspace_digest(const char *path);
/* Copies a file to a new name in backups/, which it gives. */
bool workspace_back_up(const Workspace *workspace, const char *path, Path *backup, Error *error);
/* A path as the user would type it from where they stand. */
Path workspace_shown(const char *path);

/* ---- Labs. */

/* The lab to work on: the one whose file was saved last, if any has been edited since
 * workspace_choose; otherwise the one that was chosen. */
const Lab *workspace_current(const Workspace *workspace);
bool workspace_choose(Workspace *workspace, const Lab *lab, Error *error);
/* Whether its file differs from the skeleton that it began as. */
bool workspace_is_started(const Workspace *workspace, const Lab *lab);

/* The record of the lab's last check, for the caller to release; null if there is none. */
json_t *workspace_record(const Workspace *workspace, const Lab *lab);
/* The lab's file and its own headers. Free the source whether or not this succeeds. */
bool workspace_load_answer(const Workspace *workspace, const Lab *lab, Source *source,
                           Error *error);
/* Of them all; empty if the file cannot be read. */
Digest workspace_answer_digest(const Workspace *workspace, const Lab *lab);
/* Whether the record is of those files as they are now. */
bool workspace_is_fresh(const Workspace *workspace, const Lab *lab, const json_t *record);
bool workspace_keep_record(Workspace *workspace, const Lab *lab, const json_t *record,
                           Error *error);
/* Drops the lab's record and its revealed hints. */
bool workspace_forget(Workspace *workspace, const Lab *lab, Error *error);

#endif
