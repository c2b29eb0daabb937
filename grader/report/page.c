#include "report/page.h"

#include <stdlib.h>
#include <string.h>

#include "report/html.h"

static bool append_asset(Text *text, const Layout *layout, const char *name, const char *suffix,
                         Error *error) {
    return file_read(
        path_format("%s/grader/report/pages/%s%s", layout->root.text, name, suffix).text, SIZE_MAX,
        text, error);
}

/* With no `<`, nothing in it can end its element. */
static void append_without_tags(Text *text, const char *string) {
    for (size_t plain; *string; string += plain + (string[plain] != '\0')) {
        plain = strcspn(string, "<");
        text_format(text, "%.*s%s", (int)plain, string, string[plain] ? "\\u003c" : "");
    }
}

static void append_script(Text *text, const Text *script, const json_t *data) {
    char *json = alloc_required(json_dumps(data, JSON_COMPACT | JSON_ENSURE_ASCII));
    text_format(text, "<noscript>This page draws its pictures with JavaScript.</noscript>\n"
                      "<script type=\"application/json\" id=\"data\">");
    append_without_tags(text, json);
    text_format(text, "</script>\n<script>%s</script>\n", text_string(script));
    free(json);
}

bool page_append(Text *text, const Layout *layout, const Page *page, Error *error) {
    Text style = {0}, script = {0};
    bool ok = append_asset(&style, layout, "base", ".css", error) &&
              append_asset(&style, layout, page->kind, ".css", error);
    for (const char *const *name = page->scripts; ok && name && *name; name++)
        ok = append_asset(&script, layout, *name, ".js", error);
    html_append_head(text, &(HtmlHead){page->title, &style, &script, .has_figures = true});
    text_format(text, "%s</main>\n", page->body ? page->body : "");
    if (page->scripts)
        append_script(text, &script, page->data);
    text_format(text, "</html>\n");
    text_free(&style);
    text_free(&script);
    return ok;
}

bool page_write(const char *path, const Layout *layout, const Page *page, Error *error) {
    Text text = {0};
    bool ok = page_append(&text, layout, page, error) &&
              file_replace(path, text_string(&text), text.length, error);
    text_free(&text);
    return ok;
}
