/* Names as the user wrote them, from the mangled ones in PTX. */
#include <stdlib.h>
#include <string.h>

#include "vgpu/ptx/program.h"

/* From the C++ runtime, which every CUDA program links. */
char *cxa_demangle(const char *name, char *buffer, size_t *length,
                   int *status) __asm__("__cxa_demangle");

/* With -rdc, nvcc puts `__nv_static_<n>_<n characters>_` before a name that is static. */
static const char *without_static_prefix(const char *name) {
    static const char prefix[] = "__nv_static_";
    if (!text_starts_with(name, prefix))
        return name;
    char *rest = NULL;
    size_t skipped = strtoul(name + strlen(prefix), &rest, 10);
    return skipped < strlen(rest) && strlen(rest) - skipped > 2 ? rest + skipped + 2 : name;
}

/* Of `void space::f<int>(int)::tile` keeps `tile`; of `void space::f<int>(int)`, `f<int>`. */
char *ptx_source_name(const char *name) {
    name = without_static_prefix(name);
    char *full = text_starts_with(name, "_Z") ? cxa_demangle(name, NULL, NULL, NULL) : NULL;
    if (!full)
        return alloc_string(name);
    const char *start = full;
    const char *end = NULL;
    int depth = 0;
    for (const char *c = full; *c; c++) {
        if (depth == 0 && *c == '(' && !end)
            end = c;
        depth += (*c == '(' || *c == '<') - (*c == ')' || *c == '>');
        if (depth == 0 && (*c == ':' || (*c == ' ' && !end))) {
            start = c + 1;
            end = NULL;
        }
    }
    char *short_name = alloc_substring(start, end ? (size_t)(end - start) : strlen(start));
    free(full);
    return short_name;
}
