#include "system/layout.h"

#include <stdlib.h>
#include <string.h>

static bool is_root(const Path *folder) {
    return path_exists(path_join(folder->text, "harness/include/lab.h").text);
}

/* What was installed beside it; else the nearest checkout above the build folder; else the one that
 * a build outside it came from. */
static Path find_root(const Path *build) {
    Path installed = path_resolve(path_join(build->text, LAYOUT_INSTALLED_ROOT).text);
    if (is_root(&installed))
        return installed;
    for (Path folder = *build; strlen(folder.text) > 1; folder = path_parent(folder.text))
        if (is_root(&folder))
            return folder;
    return path_resolve(path_join(build->text, CUDA_LABS_BUILD_TO_SOURCE).text);
}

bool layout_find(Layout *layout, Error *error) {
    layout->build = path_parent(path_parent(path_resolve("/proc/self/exe").text).text);
    layout->libraries = path_join(layout->build.text, "lib/cuda-labs");
    layout->root = find_root(&layout->build);
    if (!is_root(&layout->root))
        return error_set(error,
                         "there is no " LAYOUT_INSTALLED_ROOT " in %s, and no checkout above it; "
                         "keep bin/grader in its installation or build folder, and link to it",
                         layout->build.text);
    const char *course = getenv(LAYOUT_COURSE_VARIABLE);
    layout->course = course && *course ? path_resolve(course) : layout->root;
    return true;
}

bool layout_find_libraries(const Layout *layout, unsigned toolkit_major, Path *libraries) {
    if (toolkit_major == CUDA_LABS_BUILT_FOR)
        *libraries = layout->libraries;
    else
        *libraries = path_format("%s/cuda-%u", layout->libraries.text, toolkit_major);
    return path_is_folder(libraries->text);
}
