/* The commands that make up a build. Each function starts one tool in the sandbox and returns at
 * once, so that several can run side by side. If the build has already failed, or has no use for
 * the step, the function returns a zeroed Task, which counts as a success. */
#ifndef BUILD_STEPS_H
#define BUILD_STEPS_H

#include "build/state.h"

/* Makes the build's folder, and writes the sources there. It starts no tool. */
bool step_lay_out(Build *build, Error *error);

Task step_compile_virtual(const Build *build, const Unit *unit);
Task step_compile_unoptimised(const Build *build, const Unit *unit);
Task step_compile_gpu(const Build *build, const Unit *unit);
/* Runs only the front end, on the unit that a failed build rejected. This is never skipped. */
Task step_try_dialect(const Build *build, Dialect dialect);
Task step_assemble(const Build *build, const Unit *unit);
Task step_link_device_code(const Build *build);

Task step_hide_private_symbols(const Build *build, const Unit *unit, bool for_gpu);
Task step_merge_objects(Build *build);
Task step_redirect_registration(Build *build, const Unit *unit);
/* The second parameter of each is for a program that calls NVIDIA's libraries. */
Task step_link_virtual(const Build *build, bool has_stand_ins);
Task step_link_gpu(const Build *build, bool has_libraries);

#endif
