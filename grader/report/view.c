#include "report/view.h"

#include "system/files.h"

bool view_write(const char *path, View view, const json_t *value, Error *error) {
    Text text = {0};
    view(&text, value);
    bool ok = file_replace(path, text_string(&text), text.length, error);
    text_free(&text);
    return ok;
}
