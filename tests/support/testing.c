#include "testing.h"

#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

#include "system/process.h"

static const char *cache_folder;
static bool expects_report;

const Layout *test_layout(void) {
    static Layout layout;
    Error error;
    if (!layout.root.text[0] && !layout_find(&layout, &error)) {
        fprintf(stderr, "%s\n", error.message); /* also called outside any test */
        exit(EXIT_FAILURE);
    }
    return &layout;
}

const char *repo_path(const char *relative) {
    return alloc_string(path_join(test_layout()->root.text, relative).text);
}

const char *temp_path(const char *relative) {
    static Scratch scratch;
    Error error;
    if (!scratch.janitor)
        cr_assert(scratch_open(&scratch, &error), "%s", error.message);
    return alloc_string(path_join(scratch.folder.text, relative).text);
}

const char *temp_bytes(const char *relative, const char *bytes, size_t size) {
    const char *path = temp_path(relative);
    Error error;
    cr_assert(folder_make(path_parent(path).text, &error) && file_put(path, bytes, size, &error),
              "%s", error.message);
    return path;
}

const char *temp_file(const char *relative, const char *text) {
    return temp_bytes(relative, text, strlen(text));
}

const char *read_text(const char *path) {
    Text text = {0};
    Error error;
    cr_assert(file_read(path, SIZE_MAX, &text, &error), "%s", error.message);
    return text_take(&text);
}

static void redirect(int fd, const char *path, int flags) {
    if (dup2(open(path, flags | O_CLOEXEC), fd) < 0)
        _exit(EXIT_FAILURE);
}

Run run_program(const char *const *argv) {
    const char *out = temp_file(".stdout", ""), *err = temp_file(".stderr", "");
    pid_t pid = fork();
    if (pid == 0) {
        redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
        redirect(STDOUT_FILENO, out, O_WRONLY);
        redirect(STDERR_FILENO, err, O_WRONLY);
        process_close_from(STDERR_FILENO + 1);
        unsetenv("BXFI_MAP"); /* Criterion's mark on its own children */
        if (chdir(temp_path("")) == 0)
            execvp(argv[0], (char *const *)argv);
        perror(argv[0]);
        _exit(EXIT_FAILURE);
    }
    cr_assert(pid > 0); /* not in the child, whose report Criterion would never answer */
    int status = process_wait(pid);
    Run run = {status, read_text(out), read_text(err)};
    const char *const *reports = LIST("AddressSanitizer", "UndefinedBehaviorSanitizer");
    cr_assert(expects_report ||
                  !(string_has_any(run.out, reports) || string_has_any(run.err, reports)),
              "a sanitizer reported:\n%s%s", run.out, run.err);
    return run;
}

void expect_sanitizer_report(void) {
    expects_report = true;
}

void use_cache(const char *folder) {
    cache_folder = folder;
}

Run run_grader(const char *const *arguments) {
    const char *build = test_layout()->build.text;
    setenv("XDG_CACHE_HOME", cache_folder ? cache_folder : path_join(build, "test-cache").text, 1);
    /* It costs each `run` a second compilation, so only the tests that are about it ask for it. */
    setenv("CUDA_LABS_SECOND_LOOK", "0", 0);
    Strings argv = {0};
    STRINGS_ADD(&argv, path_join(build, "bin/grader").text);
    strings_add_list(&argv, arguments);
    return run_program(strings_list(&argv));
}

bool test_takes_file(const char *path, unsigned one_in) {
    const char *only = getenv("CUDA_LABS_TEST_ONLY");
    const char *run = getenv("CUDA_LABS_TEST_RUN");
    if (only)
        return strstr(path, only) != NULL;
    if (!run)
        return true;
    bool is_usual = g_str_hash(path_name(path)) % one_in == 0;
    return is_usual == (strcmp(run, "usual") == 0);
}

const char *test_backend(void) {
    const char *backend = getenv("CUDA_LABS_TEST_BACKEND");
    return backend && *backend ? backend : "virtual";
}

json_t *parse_json(const char *text) {
    json_error_t error;
    json_t *value = json_loads(text, 0, &error);
    cr_assert(value != NULL, "not JSON (%s):\n%s", error.text, text);
    return value;
}

json_t *part_named(const json_t *record, const char *name) {
    size_t i;
    json_t *part;
    json_array_foreach(json_object_get(record, "parts"), i, part)
        if (strcmp(field_text(part, "name"), name) == 0)
            return part;
    cr_assert_fail("the record has no part `%s`", name);
    return NULL;
}

json_t *find_finding(const json_t *record, const char *part, const char *kind, unsigned line) {
    size_t i;
    json_t *finding;
    json_array_foreach(json_object_get(record, "findings"), i, finding)
        if (strcmp(field_text(finding, "kind"), kind) == 0 &&
            (!part || strcmp(field_text(finding, "part"), part) == 0) &&
            (line == 0 || field_number(finding, "line") == line))
            return finding;
    return NULL;
}
