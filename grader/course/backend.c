#include "course/backend.h"

#include <string.h>

const char *backend_name(Backend backend) {
    static const char *const names[] = {
        [BACKEND_AUTO] = "auto", [BACKEND_GPU] = "gpu", [BACKEND_VIRTUAL] = "virtual"};
    return names[backend];
}

Backend backend_named(const char *name) {
    if (strcmp(name, backend_name(BACKEND_GPU)) == 0)
        return BACKEND_GPU;
    return strcmp(name, backend_name(BACKEND_VIRTUAL)) == 0 ? BACKEND_VIRTUAL : BACKEND_AUTO;
}
