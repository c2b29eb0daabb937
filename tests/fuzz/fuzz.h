/* What the fuzz targets share. Besides what the sanitizers see, a target aborts if a reader breaks
 * a promise. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stdlib.h>
#include <string.h>

#include "course/course.h"
#include "report/view.h"
#include "system/fields.h"
#include "target.h"

#define FUZZ_REQUIRE(promise) fuzz_require((promise), #promise)
void fuzz_require(bool holds, const char *promise);

/* Up to the first null, for the caller to free. */
char *fuzz_string(const uint8_t *bytes, size_t size);

/* A path in a folder that goes with the process; and a file written there. */
Path fuzz_path(const char *name);
Path fuzz_file(const char *name, const void *bytes, size_t size);

/* A path in tests/formats/format-1; this process's copy of that; and the course that is there. */
Path fuzz_fixture(const char *name);
Path fuzz_copy(const char *name);
const Course *fuzz_course(void);

/* Each line of the input is a path of fields and indices, a space, and the JSON to put there, or
 * nothing to remove it. */
void fuzz_change(json_t *root, const uint8_t *bytes, size_t size);

/* The text, which is freed, must be valid UTF-8 with nothing that steers a terminal. */
void fuzz_show(Text *text);
void fuzz_view(View view, const json_t *value);

/* Takes a download as far as `grade` does before it compiles anything. */
void fuzz_download(const char *path);

#endif
