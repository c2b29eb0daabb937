/* Reading and writing files and folders. An error names the path and the system's reason. */
#ifndef SYSTEM_FILES_H
#define SYSTEM_FILES_H

#include <stdint.h>

#include "system/digest.h"
#include "system/paths.h"
#include "system/string_list.h"

/* Appends what `fd` gives, up to its end or `limit` bytes. False, with errno, on a read error. */
bool file_drain(int fd, size_t limit, Text *contents);
bool file_send(int fd, const char *bytes, size_t size);

/* Appends a regular file of at most `limit` bytes. */
bool file_read(const char *path, size_t limit, Text *contents, Error *error);
/* A file that cannot be read counts as an empty one. */
void file_add_to_digest(Digest *digest, const char *path);
/* Readers see the old file or the whole new one, whenever the grader is killed. */
bool file_replace(const char *path, const char *bytes, size_t size, Error *error);
/* The same, but the file survives a power cut only after folder_flush, which is quicker for many.
 */
bool file_replace_lazily(const char *path, const char *bytes, size_t size, Error *error);
bool file_holds(const char *path, const char *bytes, size_t size);
/* A quicker file_replace for files that can be made again. It makes any missing folders, leaves a
 * file alone that is right already, and does not wait for the disk. Only one process at a time may
 * use it in a folder. */
bool file_refresh(const char *path, const char *bytes, size_t size, Error *error);
/* Writes a scratch file, which any user that a sandbox runs as can read and execute. */
bool file_put(const char *path, const char *bytes, size_t size, Error *error);

/* Waits for a lock, LOCK_SH or LOCK_EX, on a file that it makes if need be. Closing the returned
 * descriptor releases it. -1, with errno, on failure. */
int file_lock(const char *path, int mode);

/* Makes its parents too. */
bool folder_make(const char *path, Error *error);
/* Waits until all that was written to the folder's file system is on the disk. */
bool folder_flush(const char *path, Error *error);
/* Sorted, without names that start with a dot. */
bool folder_list(const char *path, Strings *names, Error *error);
void folder_remove(const char *path);

#endif
