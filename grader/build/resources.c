#include "build/resources.h"

#include <stdlib.h>
#include <string.h>

/* Each function has a heading, then a line on its stack, and if it is a kernel one on registers. */
Text resources_from_log(const char *log) {
    static const char heading[] = "Function properties for ";
    Text table = {0};
    for (const char *at = strstr(log, heading); at;) {
        const char *name = at + strlen(heading), *stack = name + strcspn(name, "\n");
        at = strstr(name, heading);
        const char *used = strstr(name, ": Used ");
        bool is_kernel = used && (!at || used < at);
        text_format(&table, "%.*s %lu %lu\n", (int)(stack - name), name,
                    is_kernel ? strtoul(used + strlen(": Used "), NULL, 10) : 0,
                    strtoul(stack, NULL, 10));
    }
    return table;
}
