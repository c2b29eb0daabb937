/* What the suites share: temporary files, and running the built grader as a user would.
 * Each test is a process of its own, so nothing returned here needs freeing. Any failure of these
 * helpers fails the test. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <criterion/criterion.h>
#include <jansson.h>
#include <string.h>

#include "score/record.h"
#include "system/fields.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

#define assert_contains(text, part)                                                                \
    cr_assert(strstr((text), (part)) != NULL, "expected `%s` in:\n%s", (part), (text))
#define assert_lacks(text, part)                                                                   \
    cr_assert(strstr((text), (part)) == NULL, "did not expect `%s` in:\n%s", (part), (text))
#define assert_status(run, expected)                                                               \
    cr_assert((run).status == (expected), "status %d, not %d:\n%s%s", (run).status, (expected),    \
              (run).out, (run).err)

/* ---- Files. */

const Layout *test_layout(void);
/* A path in the checkout. */
const char *repo_path(const char *relative);
/* A path in this test's own folder, which goes away when the test ends. */
const char *temp_path(const char *relative);
/* Writes a file there, with the folders that it lies in, and returns its path. */
const char *temp_file(const char *relative, const char *text);
const char *temp_bytes(const char *relative, const char *bytes, size_t size);
const char *read_text(const char *path);

/* ---- Running. */

typedef struct {
    int status;
    const char *out, *err;
} Run;

/* Runs in the test's own folder, with an empty stdin. A sanitizer's report in what it prints fails
 * the test, unless the test has said that it expects one. */
Run run_program(const char *const *argv);
void expect_sanitizer_report(void);
/* Its cache is in the build folder, unless the test has called use_cache. */
Run run_grader(const char *const *arguments);
#define GRADER(...) run_grader(LIST(__VA_ARGS__))
void use_cache(const char *folder);
/* CUDA_LABS_TEST_BACKEND, or "virtual". */
const char *test_backend(void);
/* Whether a suite that has a test for each of many files should try this one now. The usual run
 * takes one file in `one_in`, always the same ones, and the slow run takes the rest. Outside CTest
 * every file is tried. CUDA_LABS_TEST_ONLY picks the files whose path holds its value instead. */
bool test_takes_file(const char *path, unsigned one_in);

/* ---- Records and reports. */

json_t *parse_json(const char *text);
/* The part of that name. */
json_t *part_named(const json_t *record, const char *name);
/* The first finding of that kind, in that part unless it is null, and at that line unless it is 0.
 * Null if there is none. */
json_t *find_finding(const json_t *record, const char *part, const char *kind, unsigned line);

#endif
