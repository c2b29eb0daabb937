#include "system/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_drain(int fd, size_t limit, Text *contents) {
    char buffer[1 << 16];
    while (limit > 0) {
        ssize_t received = TEMP_FAILURE_RETRY(read(fd, buffer, MIN_OF(limit, sizeof buffer)));
        if (received <= 0)
            return received == 0;
        text_append(contents, buffer, (size_t)received);
        limit -= (size_t)received;
    }
    return true;
}

bool file_send(int fd, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t sent = TEMP_FAILURE_RETRY(write(fd, bytes, size));
        if (sent < 0)
            return false;
        bytes += sent;
        size -= (size_t)sent;
    }
    return true;
}

static bool cannot(const char *verb, const char *path, Error *error) {
    return error_set(error, "cannot %s %s: %s", verb, path, strerror(errno));
}

static bool read_regular(int fd, const char *path, size_t limit, Text *contents, Error *error) {
    struct stat status;
    if (fstat(fd, &status) != 0)
        return cannot("read", path, error);
    if (!S_ISREG(status.st_mode))
        return error_set(error, "%s is %s; name a file", path,
                         S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    if ((size_t)status.st_size > limit)
        return error_set(error, "%s is too large: the limit is %zu KiB", path, limit >> 10);
    return file_drain(fd, limit, contents) || cannot("read", path, error);
}

bool file_read(const char *path, size_t limit, Text *contents, Error *error) {
    /* O_NONBLOCK: opening a named pipe must not wait for a writer. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_set(error, "cannot read %s: %s; check the %s", path, strerror(errno),
                         errno == EACCES ? "permissions" : "path");
    bool ok = read_regular(fd, path, limit, contents, error);
    close(fd);
    return ok;
}

void file_add_to_digest(Digest *digest, const char *path) {
    Text contents = {0};
    Error ignored;
    file_read(path, SIZE_MAX, &contents, &ignored);
    digest_add(digest, text_string(&contents), contents.length);
    text_free(&contents);
}

/* ext4 answers a rename over an old file by writing the new one out at once, which takes a
 * millisecond or more. A swap is as atomic, and waits for nothing. */
static bool swap_into_place(const char *partial, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        renameat2(AT_FDCWD, partial, AT_FDCWD, path, RENAME_EXCHANGE) != 0)
        return false;
    unlink(partial);
    return true;
}

/* Closes `fd`, which is open on `partial`, and renames that to `path` if all went well. */
static bool put_in_place(int fd, bool written, const char *partial, const char *path,
                         Error *error) {
    bool is_whole = close(fd) == 0 && written;
    if (is_whole && (swap_into_place(partial, path) || rename(partial, path) == 0))
        return true;
    cannot("write", path, error);
    unlink(partial);
    return false;
}

static bool replace(const char *path, const char *bytes, size_t size, bool waits_for_disk,
                    Error *error) {
    Path partial = path_join(path_parent(path).text, ".partial-XXXXXX");
    int fd = mkostemp(partial.text, O_CLOEXEC);
    if (fd < 0)
        return cannot("write", path, error);
    mode_t mask = umask(0);
    umask(mask);
    fchmod(fd, 0666 & ~mask); /* some shared file systems have no modes */
    bool written = file_send(fd, bytes, size) && (!waits_for_disk || fsync(fd) == 0);
    return put_in_place(fd, written, partial.text, path, error);
}

bool file_replace(const char *path, const char *bytes, size_t size, Error *error) {
    return replace(path, bytes, size, true, error);
}

bool file_replace_lazily(const char *path, const char *bytes, size_t size, Error *error) {
    return replace(path, bytes, size, false, error);
}

bool folder_flush(const char *path, Error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_DIRECTORY);
    bool ok = (fd >= 0 && syncfs(fd) == 0) || cannot("write", path, error);
    if (fd >= 0)
        close(fd);
    return ok;
}

bool file_holds(const char *path, const char *bytes, size_t size) {
    Text old = {0};
    Error ignored;
    bool same = file_read(path, size, &old, &ignored) && old.length == size &&
                memcmp(text_string(&old), bytes, size) == 0;
    text_free(&old);
    return same;
}

bool file_refresh(const char *path, const char *bytes, size_t size, Error *error) {
    if (file_holds(path, bytes, size))
        return true;
    Path folder = path_parent(path), partial = path_join(folder.text, ".partial");
    if (!folder_make(folder.text, error))
        return false;
    int fd = open(partial.text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (fd < 0)
        return cannot("write", path, error);
    return put_in_place(fd, file_send(fd, bytes, size), partial.text, path, error);
}

bool file_put(const char *path, const char *bytes, size_t size, Error *error) {
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, 0700);
    if (fd < 0)
        return cannot("write", path, error);
    bool ok = fchmod(fd, 0755) == 0 && file_send(fd, bytes, size);
    return (close(fd) == 0 && ok) || cannot("write", path, error);
}

int file_lock(const char *path, int mode) {
    /* NFS locks need a writable descriptor. In /tmp, O_CREAT fails on another user's file. */
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0)
        fchmod(fd, 0666);
    else if (errno == EEXIST)
        fd = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0 && errno == EACCES)
        fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
    if (fd >= 0 && TEMP_FAILURE_RETRY(flock(fd, mode)) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

bool folder_make(const char *path, Error *error) {
    return path_is_folder(path) || g_mkdir_with_parents(path, 0777) == 0 ||
           cannot("make the folder", path, error);
}

bool folder_list(const char *path, Strings *names, Error *error) {
    DIR *folder = opendir(path);
    if (!folder)
        return cannot("read the folder", path, error);
    for (;;) {
        errno = 0; /* only errno tells a failure from the end */
        const struct dirent *entry = readdir(folder);
        if (!entry)
            break;
        if (entry->d_name[0] != '.')
            STRINGS_ADD(names, entry->d_name);
    }
    bool is_whole = errno == 0 || cannot("read the folder", path, error);
    closedir(folder);
    strings_sort(names);
    return is_whole;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
