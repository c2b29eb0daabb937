/* The manual's links lead somewhere, and its pages can all be reached. */
#include <ctype.h>

#include "testing.h"

static Strings pages_of_docs(void) {
    Strings names = {0}, pages = {0};
    Error error;
    cr_assert(folder_list(repo_path("docs"), &names, &error), "%s", error.message);
    for (size_t i = 0; i < names.count; i++)
        if (string_has_suffix(names.items[i], ".md"))
            strings_take(&pages, alloc_format("docs/%s", names.items[i]));
    cr_assert(pages.count > 0);
    return pages;
}

/* As GitHub makes it. */
static const char *anchor_of(const char *heading) {
    Text anchor = {0};
    for (const char *next = heading + strspn(heading, "# "); *next; next++)
        if (isalnum((unsigned char)*next) || strchr("-_ ", *next))
            text_format(&anchor, "%c", *next == ' ' ? '-' : tolower((unsigned char)*next));
    return text_string(&anchor);
}

static bool has_anchor(const char *path, const char *anchor) {
    Strings lines = strings_split(read_text(path), '\n');
    for (size_t i = 0; i < lines.count; i++)
        if (*lines.items[i] == '#' && strcmp(anchor_of(lines.items[i]), anchor) == 0)
            return true;
    return false;
}

static bool leads_somewhere(const char *page, const char *link) {
    const char *mark = strchrnul(link, '#');
    Path target = mark == link
                      ? path_format("%s", page)
                      : path_format("%s/%.*s", path_parent(page).text, (int)(mark - link), link);
    return path_exists(target.text) && (!*mark || has_anchor(target.text, mark + 1));
}

Test(docs, have_no_broken_link) {
    Strings pages = pages_of_docs();
    STRINGS_ADD(&pages, "README.md");
    for (size_t i = 0; i < pages.count; i++) {
        const char *page = repo_path(pages.items[i]);
        for (const char *next = read_text(page); (next = strstr(next, "]("));) {
            next += strlen("](");
            const char *link = alloc_substring(next, strcspn(next, ")"));
            cr_expect(strstr(link, "://") || leads_somewhere(page, link), "%s links to %s",
                      pages.items[i], link);
        }
    }
}

Test(docs, are_all_listed_in_the_readme) {
    Strings pages = pages_of_docs();
    const char *readme = read_text(repo_path("README.md"));
    for (size_t i = 0; i < pages.count; i++)
        cr_expect(strstr(readme, pages.items[i]) != NULL, "README.md lacks %s", pages.items[i]);
}
