/* What the `nvcc` and `ld` scripts of build/shell.h do: rewrite their arguments for the virtual
 * GPU, and run the `real` tool. Each function gives that tool's exit status. */
#ifndef BUILD_WRAPPERS_H
#define BUILD_WRAPPERS_H

int wrapper_run_nvcc(const char *folder, const char *real, const char *const *arguments);
int wrapper_run_linker(const char *libraries, const char *real, const char *const *arguments);

#endif
