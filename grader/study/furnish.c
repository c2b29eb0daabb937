#include "study/furnish.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "build/toolchain.h"
#include "course/handouts.h"
#include "course/manifest.h"
#include "study/answers.h"
#include "study/markdown.h"

enum {
    MAX_DEPTH = 8
};

typedef struct {
    Workspace *workspace;
    const Layout *layout;
    Furnished *furnished;
    json_t *given; /* the digest of each file that this run hands out */
    Error *error;
} Furnishing;

static bool give(Furnishing *furnishing, const char *name, const Text *contents) {
    Furnished *furnished = furnishing->furnished;
    Path path = workspace_path(furnishing->workspace, name);
    Digest wanted = digest_of(text_string(contents), contents->length);
    Digest present = workspace_digest(path.text);
    const char *given = json_string_value(workspace_recall(furnishing->workspace, "given", name));
    struct stat status;
    bool exists = lstat(path.text, &status) == 0;
    bool is_current = strcmp(present.hex, wanted.hex) == 0;
    bool is_as_given =
        exists && S_ISREG(status.st_mode) && given && strcmp(given, present.hex) == 0;
    if (exists && !is_current && !is_as_given) {
        furnished->kept++;
        if (given && strcmp(given, wanted.hex) != 0)
            STRINGS_ADD(&furnished->outdated, name);
        return true;
    }
    json_object_set_new(furnishing->given, name, json_string(wanted.hex));
    if (is_current) {
        furnished->kept++;
        return true;
    }
    if (exists)
        furnished->updated++;
    else
        furnished->added++;
    return folder_make(path_parent(path.text).text, furnishing->error) &&
           file_replace(path.text, text_string(contents), contents->length, furnishing->error);
}

static bool give_page(Furnishing *furnishing, const char *name, const Text *markdown) {
    Text page = {0};
    Path page_name = path_format("%.*shtml", (int)(strlen(name) - strlen("md")), name);
    bool ok =
        markdown_append_page(&page, furnishing->layout, text_string(markdown), furnishing->error) &&
        give(furnishing, page_name.text, &page);
    text_free(&page);
    return ok;
}

static bool give_copy(Furnishing *furnishing, const char *from, const char *name) {
    Text contents = {0};
    bool ok = file_read(from, SIZE_MAX, &contents, furnishing->error) &&
              give(furnishing, name, &contents) &&
              (!string_has_suffix(name, ".md") || give_page(furnishing, name, &contents));
    text_free(&contents);
    return ok;
}

static bool give_tree(Furnishing *furnishing, const char *from, const char *name, int depth) {
    if (!path_is_folder(from))
        return !path_exists(from) || give_copy(furnishing, from, name);
    Strings names = {0};
    bool ok = folder_list(from, &names, furnishing->error);
    for (size_t i = 0; ok && i < names.count && depth < MAX_DEPTH; i++)
        ok = give_tree(furnishing, path_join(from, names.items[i]).text,
                       path_join(name, names.items[i]).text, depth + 1);
    strings_free(&names);
    return ok;
}

/* The flags name this machine's toolkit. If the workspace is moved, `grader init` writes them
 * again. */
static bool give_editor_flags(Furnishing *furnishing) {
    Text template = {0}, flags = {0};
    Path path = path_join(furnishing->layout->root.text, "grader/study/template/compile_flags.txt");
    bool ok = file_read(path.text, SIZE_MAX, &template, furnishing->error);
    text_format(&flags, "%s", text_string(&template));
    Path nvcc;
    Error ignored;
    if (toolchain_find_nvcc(&nvcc, &ignored))
        text_format(&flags, "-isystem%s/include\n",
                    path_parent(path_parent(path_resolve(nvcc.text).text).text).text);
    ok = ok && give(furnishing, "compile_flags.txt", &flags);
    text_free(&template);
    text_free(&flags);
    return ok;
}

static bool give_template(Furnishing *furnishing, const char *source, const char *name) {
    return give_tree(
        furnishing,
        path_format("%s/grader/study/template/%s", furnishing->layout->root.text, source).text,
        name, 0);
}

/* A launch configuration, and the extension that starts the debugger. Like the flags, it names a
 * path on this machine. */
static bool give_vscode_setup(Furnishing *furnishing) {
    Text grader = {0};
    text_format(&grader, "%s\n", path_resolve("/proc/self/exe").text);
    bool ok = give_template(furnishing, "vscode", ".vscode") &&
              give(furnishing, ".vscode/extensions/cuda-labs-debug/grader.txt", &grader);
    text_free(&grader);
    return ok;
}

/* What the course's handouts/ lacks: borrowed labs' handouts, and the findings' lessons. */
static bool give_stock_handouts(Furnishing *furnishing) {
    const Layout *layout = furnishing->layout;
    const Course *course = furnishing->workspace->course;
    Strings names = {0};
    STRINGS_ADD(&names, "findings");
    bool ok = true;
    for (size_t i = 0; ok && i < course->labs.count; i++)
        ok = handouts_of(layout, &course->labs.items[i], &names, furnishing->error);
    for (size_t i = 0; ok && i < names.count; i++) {
        Path name = path_join("handouts", names.items[i]);
        if (!path_exists(path_join(layout->course.text, name.text).text) &&
            !text_starts_with(name.text, "handouts/findings/"))
            ok = give_tree(furnishing, path_join(layout->root.text, name.text).text, name.text, 0);
    }
    strings_free(&names);
    return ok;
}

/* Whether the workspace has some other file under the name of one of this lab's files. */
static bool is_name_taken(const Course *course, const Lab *lab, const char *name) {
    static const char *const taken[] = {"handouts", "playground", "answers.md",
                                        "compile_flags.txt"};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        if (path_is_within(name, taken[i]))
            return true;
    for (const Lab *other = course->labs.items; other < course->labs.items + course->labs.count;
         other++) {
        if (strcmp(path_name(other->skeleton.text), name) == 0)
            return true;
        if (other < lab && strings_contain(&other->files, name) &&
            strcmp(workspace_digest(path_join(other->folder.text, name).text).hex,
                   workspace_digest(path_join(lab->folder.text, name).text).hex) != 0)
            return true;
    }
    return false;
}

/* They go beside the skeleton, where nvcc and an editor look; but if that would put two different
 * files under one name, the later lab's go in a folder of its own. */
static bool give_lab_files(Furnishing *furnishing, const Lab *lab) {
    bool has_clash = false, ok = true;
    for (size_t i = 0; i < lab->files.count; i++)
        has_clash |= is_name_taken(furnishing->workspace->course, lab, lab->files.items[i]);
    for (size_t i = 0; ok && i < lab->files.count; i++) {
        const char *name = lab->files.items[i];
        Text contents = {0};
        ok = file_read(path_join(lab->folder.text, name).text, SIZE_MAX, &contents,
                       furnishing->error) &&
             give(furnishing, has_clash ? path_format("%s-files/%s", lab->id, name).text : name,
                  &contents);
        text_free(&contents);
    }
    return ok;
}

bool furnish_workspace(Workspace *workspace, const Layout *layout, Furnished *furnished,
                       Error *error) {
    Furnishing furnishing = {workspace, layout, furnished, json_object(), error};
    bool ok = true;
    for (size_t i = 0; ok && i < workspace->course->labs.count; i++) {
        const char *skeleton = workspace->course->labs.items[i].skeleton.text;
        ok = give_copy(&furnishing, skeleton, path_name(skeleton)) &&
             give_lab_files(&furnishing, &workspace->course->labs.items[i]);
    }
    ok = ok &&
         give_tree(&furnishing, path_join(layout->course.text, "handouts").text, "handouts", 0) &&
         (!manifest_is_in(layout->course.text) || give_stock_handouts(&furnishing)) &&
         give_template(&furnishing, "playground", "playground") &&
         give_template(&furnishing, "editor.cuh", WORKSPACE_STATE "/editor.cuh") &&
         give_template(&furnishing, "clangd.yaml", ".clangd") && give_editor_flags(&furnishing) &&
         give_vscode_setup(&furnishing) && answers_add_questions(workspace, error);
    /* What was handed out before a failure must be remembered too, or it would look like work. */
    Error ignored;
    bool is_saved =
        workspace_remember_all(workspace, "given", furnishing.given, ok ? error : &ignored);
    return ok && is_saved;
}

bool furnish_reset(Workspace *workspace, const Lab *lab, Path *backup, Error *error) {
    /* If the file is a link, its target is replaced, as when an editor saves it. */
    Path file = path_resolve(workspace_lab_file(workspace, lab).text);
    *backup = (Path){0};
    Text skeleton = {0};
    bool ok = file_read(lab->skeleton.text, SIZE_MAX, &skeleton, error);
    Digest digest = digest_of(text_string(&skeleton), skeleton.length);
    if (ok && path_exists(file.text) && strcmp(workspace_digest(file.text).hex, digest.hex) != 0)
        ok = workspace_back_up(workspace, file.text, backup, error);
    ok = ok && file_replace(file.text, text_string(&skeleton), skeleton.length, error) &&
         workspace_remember(workspace, "given", path_name(lab->skeleton.text),
                            json_string(digest.hex), error) &&
         workspace_forget(workspace, lab, error) && workspace_choose(workspace, lab, error);
    text_free(&skeleton);
    return ok;
}
