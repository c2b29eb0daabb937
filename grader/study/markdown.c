#include "study/markdown.h"

#include <ctype.h>
#include <md4c-html.h>
#include <stdlib.h>
#include <string.h>

#include "report/page.h"

static void append_piece(const MD_CHAR *bytes, MD_SIZE size, void *text) {
    text_append(text, bytes, size);
}

static void append_with_links_to_pages(Text *page, const char *html) {
    static const char opening[] = "<a href=\"";
    for (const char *link = strstr(html, opening); link; link = strstr(html, opening)) {
        const char *target = link + strlen(opening);
        size_t length = strcspn(target, "\"#:");
        bool is_handout = length > 3 && text_starts_with(target + length - 3, ".md");
        text_append(page, html, (size_t)(target - html) + length - (is_handout ? 2 : 0));
        text_format(page, "%s", is_handout ? "html" : "");
        html = target + length;
    }
    text_format(page, "%s", html);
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
            bool is_new = isdigit((unsigned char)*line);
            text_format(text, "%s%s\n", is_new && has_question ? "\n   Answer:\n\n" : "", line);
            has_question |= is_new;
        }
    }
    text_format(text, "%s", has_question ? "\n   Answer:\n" : "");
    strings_free(&lines);
}
