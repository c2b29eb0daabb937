#include "author/bundle.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "course/handouts.h"
#include "course/manifest.h"
#include "course/policy_text.h"
#include "export/zip.h"

/* ---- Gathering. */

/* Valid until the next is added. */
static Text *add(Bundle *bundle, const char *name) {
    ARRAY_PUSH(*bundle, (BundleFile){alloc_string(name)});
    return &ARRAY_LAST(*bundle).contents;
}

/* Labs can share a figure. */
static bool add_copy(Bundle *bundle, const char *name, const char *path, Error *error) {
    for (size_t i = 0; i < bundle->count; i++)
        if (strcmp(bundle->items[i].name, name) == 0)
            return true;
    return file_read(path, SIZE_MAX, add(bundle, name), error);
}

static bool is_for_students(const Lab *lab, const char *name) {
    return strcmp(name, "lab.yaml") == 0 || lab_file_is_of_checks(name) ||
           strcmp(name, path_name(lab->skeleton.text)) == 0;
}

bool bundle_add_lab(Bundle *bundle, const Layout *layout, const Lab *lab, const json_t *release,
                    Error *error) {
    Path folder = path_join("labs", lab->id);
    char *exact = alloc_required(json_dumps(release, JSON_INDENT(2)));
    text_format(add(bundle, path_join(folder.text, LAB_RELEASE_FILE).text), "%s\n", exact);
    free(exact);
    Strings own = {0}, handouts = {0};
    bool ok =
        folder_list(lab->folder.text, &own, error) && handouts_of(layout, lab, &handouts, error);
    for (size_t i = 0; ok && i < own.count; i++)
        ok = !is_for_students(lab, own.items[i]) ||
             add_copy(bundle, path_join(folder.text, own.items[i]).text,
                      path_join(lab->folder.text, own.items[i]).text, error);
    for (size_t i = 0; ok && i < lab->files.count; i++)
        ok = add_copy(bundle, path_join(folder.text, lab->files.items[i]).text,
                      path_join(lab->folder.text, lab->files.items[i]).text, error);
    for (size_t i = 0; ok && i < handouts.count; i++)
        ok = text_starts_with(handouts.items[i], "findings/") ||
             add_copy(bundle, path_join("handouts", handouts.items[i]).text,
                      handouts_find(layout, handouts.items[i]).text, error);
    strings_free(&own);
    strings_free(&handouts);
    return ok;
}

bool bundle_add_terms(Bundle *bundle, const Layout *layout, const Policy *policy, Error *error) {
    text_format(add(bundle, MANIFEST_FILE), "format: 1\n");
    policy_append_for_students(add(bundle, "course.yaml"), policy);
    return add_copy(bundle, "README.md",
                    path_join(layout->root.text, "grader/author/template/students.md").text, error);
}

void bundle_free(Bundle *bundle) {
    for (size_t i = 0; i < bundle->count; i++) {
        free(bundle->items[i].name);
        text_free(&bundle->items[i].contents);
    }
    free(bundle->items);
}

/* ---- Writing. */

bool bundle_can_go_to(const char *out, Error *error) {
    if (!path_exists(out))
        return true;
    Strings names = {0};
    bool is_free;
    if (string_has_suffix(out, ".zip"))
        is_free = !path_is_folder(out);
    else
        is_free = folder_list(out, &names, error) && names.count == 0;
    strings_free(&names);
    return is_free ||
           error_set(error, "%s is there already; remove it, or name a new folder or a .zip", out);
}

/* The files of week-2.zip lie in a folder week-2. */
static bool write_zip(const Bundle *bundle, const char *out, Error *error) {
    const char *name = path_name(out);
    Path top = path_format("%.*s", (int)(strlen(name) - strlen(".zip")), name);
    bool is_only_dots = top.text[strspn(top.text, ".")] == '\0';
    if (is_only_dots)
        top = path_format("course");
    Zip zip;
    zip_open(&zip);
    for (size_t i = 0; i < bundle->count; i++)
        zip_add(&zip, path_join(top.text, bundle->items[i].name).text, &bundle->items[i].contents,
                false);
    return zip_close(&zip, out, error);
}

static bool write_folder(const Bundle *bundle, const char *out, Error *error) {
    Path partial = path_format("%s/.partial-%ld", path_parent(out).text, (long)getpid());
    bool ok = true;
    for (size_t i = 0; ok && i < bundle->count; i++) {
        const BundleFile *file = &bundle->items[i];
        Path path = path_join(partial.text, file->name);
        ok = folder_make(path_parent(path.text).text, error) &&
             file_replace(path.text, text_string(&file->contents), file->contents.length, error);
    }
    ok = ok && (rename(partial.text, out) == 0 ||
                error_set(error, "cannot make %s: %s", out, strerror(errno)));
    folder_remove(partial.text);
    return ok;
}

bool bundle_write(const Bundle *bundle, const char *out, Error *error) {
    Path whole = *out == '/' ? path_format("%s", out) : path_join(path_resolve(".").text, out);
    whole = path_normalise(path_resolve(whole.text).text);
    if (!folder_make(path_parent(whole.text).text, error))
        return false;
    return string_has_suffix(out, ".zip") ? write_zip(bundle, whole.text, error)
                                          : write_folder(bundle, whole.text, error);
}
