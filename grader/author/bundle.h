/* The students' copy of a course, gathered in memory. A file is in it only because it was asked
 * for by name, so nothing comes along for lying in the wrong folder. */
#ifndef AUTHOR_BUNDLE_H
#define AUTHOR_BUNDLE_H

#include "course/policy.h"
#include "system/layout.h"

typedef struct {
    char *name;
    Text contents;
} BundleFile;

typedef ARRAY_OF(BundleFile) Bundle;

/* `release` is the lab's stored par. */
bool bundle_add_lab(Bundle *bundle, const Layout *layout, const Lab *lab, const json_t *release,
                    Error *error);
/* What stands beside the labs: the manifest, the course file and a README. */
bool bundle_add_terms(Bundle *bundle, const Layout *layout, const Policy *policy, Error *error);
void bundle_free(Bundle *bundle);

/* `out` is a folder that is new or empty, or ends in .zip. It appears whole or not at all. */
bool bundle_can_go_to(const char *out, Error *error);
bool bundle_write(const Bundle *bundle, const char *out, Error *error);

#endif
