/* The store is what a results folder keeps, from which all its pages and sheets can be made
 * again. It has three main things:
 *
 *   files/       copies of students' and instructors' files, each named by its SHA-256
 *   runs/        records of gradings, each named by a digest of all that it depends on
 *   ledger.json  who handed in what, and what people have decided
 *
 * Only the ledger ever changes, and only under the lock. Files reach the disk before a ledger
 * that names them does, and the ledger and the runs are replaced atomically. So the grader may
 * be killed at any moment.
 *
 * Beside those are:
 *
 *   ledger-backup.json  a copy of the ledger in the field `ledger`, with its `sha256`
 *   withheld/           for each student and lab, the copies of work whose owner is in doubt
 *   views.json          the files under students/ and withheld/ that the grader wrote
 *   slurm/              plans, scripts, logs, and the `cluster` of a job that may be queued
 *   course.json         which course it was made from: see course/discovery.h */
#ifndef CLASS_STORE_H
#define CLASS_STORE_H

#include <jansson.h>

#include "system/files.h"
#include "system/scratch.h"

enum {
    STORE_FORMAT = 1 /* of the list of views, and of a plan */
};

typedef struct {
    Path root;                /* the results folder, as the user named it */
    Path folder, blobs, runs; /* the store within it, and its two kinds of file */
    json_t *ledger;
    int lock;        /* -1 if it is only being read */
    Scratch dry_run; /* in a dry run, where `blobs` and `runs` are */
} Store;

typedef enum {
    STORE_READ,
    STORE_CHANGE, /* waits until nobody else is changing it */
    STORE_CREATE, /* the same, and it need not exist */
} StoreMode;

bool store_exists(const char *root);
/* The same, with the cause if it does not. */
bool store_must_exist(const char *root, Error *error);
/* Only fills in the paths. */
Store store_at(const char *root);
/* Close the store whether or not this succeeds. */
bool store_open(Store *store, const char *root, StoreMode mode, Error *error);
/* For a dry run: the folder, which need not exist, is only read. New files and runs go to a scratch
 * folder, and saving does nothing. */
bool store_open_dry_run(Store *store, const char *root, Error *error);
bool store_is_dry_run(const Store *store);
bool store_save(const Store *store, Error *error);
void store_close(Store *store);

/* The list of the students' files that have been written. */
Path store_views_path(const Store *store);

/* A run is the record of one grading, before any policy. Anyone may write one, without the lock. */
Path store_run_path(const Store *store, const char *key);
bool store_put_run(const Store *store, const char *key, const json_t *run, Error *error);
/* Null if it is absent or damaged. */
json_t *store_run(const Store *store, const char *key);

#endif
