/* Compiles and links a source, which may be several files, in the sandbox, for either back end or
 * both. */
#ifndef BUILD_BUILD_H
#define BUILD_BUILD_H

#include "build/state.h"

/* How an answer is built for grading on that machine. */
BuildRequest build_request_to_grade(const Machine *machine, const Lab *lab, const Checks *checks,
                                    const Source *source);
/* What `request` points to must outlive the build. */
void build_run(Build *build, const Machine *machine, const BuildRequest *request);
/* Removes the build's folder. */
void build_free(Build *build);

#endif
