/* The files that a build leaves in its folder, for other modules to read. */
#ifndef BUILD_FILE_NAMES_H
#define BUILD_FILE_NAMES_H

#define BUILD_VIRTUAL_OBJECT "virtual.o"
#define BUILD_VIRTUAL_PROGRAM "virtual"
#define BUILD_UNOPTIMISED_PTX "unoptimised.ptx"
#define BUILD_RESOURCES "resources.txt"
#define BUILD_GPU_PROGRAM "gpu"
#define BUILD_PTX "kept/submission.ptx"

#endif
