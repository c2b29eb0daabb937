#include "cli/commands.h"

#include <stdlib.h>

#include "system/fields.h"
#include "system/utf8.h"

int command_fail(int status, const Error *error) {
    Text line = {0};
    utf8_append_inert(&line, error->message);
    fprintf(stderr, "error: %s\n", text_string(&line));
    text_free(&line);
    return status;
}

void command_print(FILE *stream, View view, const json_t *value) {
    Text text = {0};
    view(&text, value);
    fputs(text_string(&text), stream);
    text_free(&text);
}

void command_print_list(FILE *stream, const char *label, const json_t *strings) {
    char *list = fields_join(strings);
    Text line = {0};
    utf8_append_inert(&line, list);
    if (*list)
        fprintf(stream, "%s: %s\n", label, text_string(&line));
    text_free(&line);
    free(list);
}
