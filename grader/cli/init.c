/* `grader init DIR`: a student's workspace. It adds what is missing and overwrites nothing. */
#include <string.h>
#include <sys/stat.h>

#include "cli/commands.h"

enum {
    MAX_DEPTH = 8
};

typedef struct {
    size_t added, kept;
    Error error;
} Copying;

static bool copy_new_file(Copying *copying, const char *from, const char *to) {
    struct stat status;
    if (lstat(to, &status) == 0) {
        copying->kept++;
        return true;
    }
    Text contents = {0};
    bool ok = file_read(from, SIZE_MAX, &contents, &copying->error) &&
              file_replace(to, text_string(&contents), contents.length, &copying->error);
    text_free(&contents);
    copying->added++;
    return ok;
}

static bool copy_new_tree(Copying *copying, const char *from, const char *to, int depth) {
    if (!path_is_folder(from))
        return copy_new_file(copying, from, to);
    Strings names = {0};
    bool ok = folder_make(to, &copying->error) && folder_list(from, &names, &copying->error);
    for (size_t i = 0; ok && i < names.count && depth < MAX_DEPTH; i++)
        ok = copy_new_tree(copying, path_join(from, names.items[i]).text,
                           path_join(to, names.items[i]).text, depth + 1);
    strings_free(&names);
    return ok;
}

int command_init(const Invocation *invocation) {
    const char *folder = invocation->options.operand;
    const Course *course = &invocation->course;
    Copying copying = {0};
    bool ok = folder_make(folder, &copying.error);
    for (size_t i = 0; ok && i < course->labs.count; i++) {
        const char *skeleton = course->labs.items[i].skeleton.text;
        ok = copy_new_file(&copying, skeleton, path_join(folder, path_name(skeleton)).text);
    }
    Path handouts = path_join(invocation->layout.course.text, "handouts");
    if (ok && path_is_folder(handouts.text))
        ok = copy_new_tree(&copying, handouts.text, path_join(folder, "handouts").text, 0);
    if (!ok)
        return command_fail(STATUS_BAD_USAGE, &copying.error);

    const Lab *first = &course->labs.items[0];
    printf("Files added to %s: %zu. Already there, and left alone: %zu.\n", folder, copying.added,
           copying.kept);
    printf("Read %s.md, fill in the TODOs, then:\n  ./run check %s\n",
           path_join(path_join(folder, "handouts").text, first->id).text,
           path_join(folder, path_name(first->skeleton.text)).text);
    return STATUS_FINE;
}
