#include "build/state.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool build_is_relocatable(const Build *build) {
    return build->dialect.is_relocatable || build->is_joined;
}

const char *build_virtual_card(const Build *build) {
    return build->dialect.is_specific ? "-arch=sm_90a" : "-arch=sm_90";
}

bool build_is_for_gpu(const Build *build) {
    return build->request.for_gpu && dialect_suits_gpu(&build->dialect, &build->machine->gpu);
}

void build_mark_unsupported(Build *build) {
    build->status = BUILD_UNSUPPORTED;
    build->finding.kind = FINDING_UNSUPPORTED;
}

/* They are given to the owner of the build's folder, who is the user that sandboxes run as. */
bool build_make_parents(const Build *build, const char *name, Error *error) {
    struct stat owner;
    if (stat(build->folder.text, &owner) != 0)
        return error_set(error, "%s has gone", build->folder.text);
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        Path folder = path_format("%s/%.*s", build->folder.text, (int)(slash - name), name);
        if (!folder_make(folder.text, error))
            return false;
        if (owner.st_uid != geteuid() && chown(folder.text, owner.st_uid, owner.st_gid) != 0)
            return error_set(error, "cannot hand %s to the sandbox", folder.text);
    }
    return true;
}

static bool put(const Build *build, const char *name, const char *bytes, size_t size,
                Error *error) {
    return build_make_parents(build, name, error) &&
           file_put(path_join(build->folder.text, name).text, bytes, size, error);
}

bool build_add_file(const Build *build, const char *name, const Text *bytes, Error *error) {
    return put(build, name, text_string(bytes), bytes->length, error);
}

bool build_add_string(const Build *build, const char *name, const char *text, Error *error) {
    return put(build, name, text, strlen(text), error);
}
