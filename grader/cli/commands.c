#include "cli/commands.h"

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
