/* A stand-in for the CUDA Toolkit, with which an unchanged Make or CMake project builds for the
 * virtual GPU. It is a folder of links to the real toolkit, and two scripts that call the grader:
 * `nvcc`, and an `ld` that the host compiler finds first. Build systems remember the compiler's
 * path, so the folder stays in the user's cache. */
#ifndef BUILD_SHELL_H
#define BUILD_SHELL_H

#include "system/layout.h"

/* What a program that was built there takes from its environment: that it is to run unchecked, how
 * many GPUs it sees, and the file for its report. */
#define SHELL_UNCHECKED_VARIABLE "CUDA_LABS_UNCHECKED"
#define SHELL_GPUS_VARIABLE "CUDA_LABS_GPUS"
#define SHELL_REPORT_VARIABLE "CUDA_LABS_REPORT"

/* Makes the folder if need be, and sets this process's environment so that builds use it. What is
 * built while SHELL_UNCHECKED_VARIABLE is set has no hooks in its host code. */
bool shell_enter(const Layout *layout, bool is_unchecked, Error *error);
/* The part of that which gives nvcc its extra options, and makes g++ use the folder's linkers. */
void shell_redirect_tools(const char *folder);

#endif
