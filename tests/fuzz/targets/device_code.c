/* Any bytes, as a fat binary and as PTX. */
#include <stdlib.h>

#include "target.h"
#include "vgpu/exec/internal.h"

static void read_ptx(const char *text, size_t length) {
    SourceMap lines = {0};
    Error error;
    Module *module = ptx_parse(text, length, &lines, &error);
    for (size_t i = 0; module && i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        free(ptx_source_name(function->name));
        exec_prepare(function);
        free(function->prepared->constants);
        free(function->prepared->executions);
        free(function->prepared->mergings);
        free(function->prepared);
    }
    if (module)
        ptx_free(module);
    for (size_t i = 0; i < lines.count; i++)
        free(lines.items[i].file);
    free(lines.items);
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    size_t length = 0;
    Error error;
    const char *text = ptx_from_fatbin(bytes, size, &length, &error);
    read_ptx(text ? text : (const char *)bytes, text ? length : size);
    return 0;
}
