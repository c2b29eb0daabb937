#include "study/markdown.h"

#include <ctype.h>
#include <glib.h>
#include <md4c-html.h>
#include <stdlib.h>
#include <string.h>

#include "report/page.h"

#define ANSWER_ROOM "\n   Answer:\n"

static void append_piece(const MD_CHAR *bytes, MD_SIZE size, void *text) {
    text_append(text, bytes, size);
}

/* A relative link to a.md becomes one to a.html. */
static void append_with_links_to_pages(Text *page, const char *html) {
    g_autoptr(GRegex) link =
        g_regex_new("(<a href=\"[^\"#:]+)\\.md(?=[\"#])", G_REGEX_RAW, 0, NULL);
    g_autofree char *linked = g_regex_replace(link, html, -1, 0, "\\1.html", 0, NULL);
    text_format(page, "%s", linked ? linked : html);
}

bool markdown_append_page(Text *page, const Layout *layout, const char *markdown, Error *error) {
    const char *heading = markdown + strspn(markdown, "# ");
    char *title = alloc_substring(heading, strcspn(heading, "\n"));
    Text html = {0}, body = {0};
    md_html(markdown, (MD_SIZE)strlen(markdown), append_piece, &html, MD_FLAG_TABLES, 0);
    append_with_links_to_pages(&body, text_string(&html));
    bool ok =
        page_append(page, layout,
                    &(Page){.title = title, .kind = "handout", .body = text_string(&body)}, error);
    text_free(&html);
    text_free(&body);
    free(title);
    return ok;
}

void markdown_append_questions(Text *text, const char *markdown) {
    Strings lines = strings_split(markdown, '\n');
    bool is_inside = false, has_question = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (text_starts_with(line, "## ")) {
            is_inside = text_starts_with(line, "## Questions");
        } else if (is_inside && *line) {
            bool starts_question = isdigit((unsigned char)*line);
            if (starts_question && has_question)
                text_format(text, ANSWER_ROOM "\n");
            text_format(text, "%s\n", line);
            has_question |= starts_question;
        }
    }
    if (has_question)
        text_format(text, ANSWER_ROOM);
    strings_free(&lines);
}
