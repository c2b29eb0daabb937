/* `grader debug`: the kernel debugger, at a prompt or behind an editor. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/debug_subject.h"
#include "course/discovery.h"
#include "course/manifest.h"
#include "debug/dap.h"
#include "debug/prompt.h"
#include "system/fields.h"

static void serve_prompt(const Debuggee *debuggee, void *context) {
    (void)context;
    prompt_serve(debuggee);
}

/* ---- The Debug Adapter Protocol. */

typedef struct {
    DapLink link;
    json_t *launch;
    int printed; /* a file of what the grader has printed */
} Adapter;

/* Nothing but the protocol may reach the client, and no child may read its requests. */
static bool take_streams(Adapter *adapter) {
    adapter->link.input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    adapter->link.output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    adapter->printed = memfd_create("printed", MFD_CLOEXEC);
    return adapter->link.input >= 0 && adapter->link.output >= 0 && adapter->printed >= 0 &&
           freopen("/dev/null", "r", stdin) && dup2(adapter->printed, STDOUT_FILENO) >= 0 &&
           dup2(adapter->printed, STDERR_FILENO) >= 0;
}

/* Sends the client all that the grader has printed, and returns it too. */
static Text forward_output(Adapter *adapter) {
    enum {
        MOST_BYTES = 1 << 20
    };
    Text printed = {0};
    fflush(NULL);
    lseek(adapter->printed, 0, SEEK_SET);
    file_drain(adapter->printed, MOST_BYTES, &printed);
    dap_send_output(&adapter->link, "stderr", printed.data, printed.length);
    return printed;
}

static void serve_client(const Debuggee *debuggee, void *context) {
    Adapter *adapter = context;
    Text printed = forward_output(adapter);
    text_free(&printed);
    dap_serve(&adapter->link, adapter->launch, debuggee);
}

static void replace_if_given(const char **option, const json_t *arguments, const char *field) {
    if (*field_text(arguments, field))
        *option = field_text(arguments, field);
}

static bool read_words(const json_t *arguments, const char *field, Strings *words, Error *error) {
    const json_t *list = json_object_get(arguments, field);
    bool is_sound = !list || json_is_null(list) || json_is_array(list);
    EACH_JSON(word, list) {
        is_sound &= json_is_string(word);
        STRINGS_ADD(words, json_string_value(word));
    }
    return is_sound || error_set(error, "`%s` must be a list of strings", field);
}

/* The launch request's fields override the command line. The course is then found again, from the
 * folder and the file that the request names. */
static bool read_launch(Invocation *launched, const json_t *arguments, Strings *program_arguments,
                        Error *error) {
    Options *options = &launched->options;
    const char *folder = field_text(arguments, "cwd");
    if (*folder && chdir(folder) != 0)
        return error_set(error, "cannot go to %s: %s", folder, strerror(errno));
    replace_if_given(&options->operand, arguments, "program");
    replace_if_given(&options->lab, arguments, "lab");
    replace_if_given(&options->cases, arguments, "case");
    if (*field_text(arguments, "program")) {
        strings_free(&options->nvcc_words);
        STRINGS_ADD(&options->nvcc_words, options->operand);
    }
    if (!read_words(arguments, "nvccArgs", &options->nvcc_words, error) ||
        !read_words(arguments, "args", program_arguments, error))
        return false;
    if (program_arguments->count > 0)
        options->program_arguments = strings_list(program_arguments);
    if (!layout_find(&launched->layout, error) ||
        !discovery_find(&launched->layout, false, options->operand, error) ||
        !manifest_load_course(&launched->course, &launched->layout, error))
        return false;
    launched->lab = options->lab ? course_find(&launched->course, options->lab, error) : NULL;
    return !options->lab || launched->lab;
}

static int launch(Adapter *adapter, const Invocation *invocation) {
    Invocation launched = {invocation->options};
    launched.options.nvcc_words = (Strings){0};
    strings_add_list(&launched.options.nvcc_words, strings_list(&invocation->options.nvcc_words));
    Strings program_arguments = {0};
    Error error;
    int status = read_launch(&launched, json_object_get(adapter->launch, "arguments"),
                             &program_arguments, &error)
                     ? debug_subject_run(&launched, serve_client, adapter)
                     : command_fail(STATUS_BAD_USAGE, &error);
    strings_free(&program_arguments);
    strings_free(&launched.options.nvcc_words);
    course_free(&launched.course);
    return status;
}

static void refuse_launch(Adapter *adapter) {
    Text printed = forward_output(adapter);
    char *headline = alloc_substring(text_string(&printed), strcspn(text_string(&printed), "\n"));
    dap_refuse(&adapter->link, adapter->launch, headline);
    free(headline);
    text_free(&printed);
    /* The client has yet to disconnect. */
    json_t *again = dap_await_launch(&adapter->link);
    while (again) {
        dap_refuse(&adapter->link, again, "start the debugger again for another launch");
        json_decref(again);
        again = dap_await_launch(&adapter->link);
    }
}

static int serve_adapter(const Invocation *invocation) {
    Adapter adapter = {0};
    if (!take_streams(&adapter))
        return command_fail(STATUS_NO_VERDICT,
                            &(Error){"cannot set up the debug adapter's streams"});
    signal(SIGPIPE, SIG_IGN);
    adapter.launch = dap_await_launch(&adapter.link);
    int status = adapter.launch ? launch(&adapter, invocation) : STATUS_FINE;
    if (status != STATUS_FINE)
        refuse_launch(&adapter);
    json_decref(adapter.launch);
    dap_link_free(&adapter.link);
    return status;
}

int command_debug(const Invocation *invocation) {
    const Options *options = &invocation->options;
    if (options->report)
        return command_fail(STATUS_BAD_USAGE, &(Error){"--report is for `grader run`"});
    if (options->nvcc_words.count == 1 && !options->operand) {
        Error error;
        SET_FIELD(error.message, "this command has no option %s; see its --help",
                  options->nvcc_words.items[0]);
        return command_fail(STATUS_BAD_USAGE, &error);
    }
    return options->dap ? serve_adapter(invocation)
                        : debug_subject_run(invocation, serve_prompt, NULL);
}
