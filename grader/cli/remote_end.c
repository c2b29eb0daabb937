/* `grader remote`: the far end of --remote. It serves one request, in a private scratch folder, and
 * ends as soon as nobody is listening. cli/remote_link.h describes the conversation. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "class/parcel.h"
#include "class/work.h"
#include "cli/remote.h"
#include "cli/remote_link.h"
#include "cli/target.h"
#include "system/fields.h"
#include "system/process.h"

typedef struct {
    Invocation invocation; /* with the request's options and labs */
    const json_t *request;
    Path folder; /* holds the request's files */
    int replies;
    json_t *last; /* the last reply, so far */
} Service;

/* Takes over `reply`. */
static bool send_reply(const Service *service, json_t *reply, Error *error) {
    char *text = alloc_required(json_dumps(reply, JSON_COMPACT));
    bool ok =
        file_send(service->replies, text, strlen(text)) && file_send(service->replies, "\n", 1);
    free(text);
    json_decref(reply);
    return ok || error_set(error, "nobody is listening");
}

/* It reads no byte past the request, since what follows is the stdin of a program to be run. */
static json_t *read_request(Error *error) {
    size_t size = 0;
    char digit = '\0';
    while (read(STDIN_FILENO, &digit, 1) == 1 && digit >= '0' && digit <= '9')
        size = size * 10 + (size_t)(digit - '0');
    Text text = {0};
    json_t *request = NULL;
    if (digit == '\n' && file_drain(STDIN_FILENO, size, &text))
        request = json_loadb(text_string(&text), text.length, 0, NULL);
    text_free(&text);
    if (!request)
        SET_FIELD(error->message, "no request came; this command is for --remote to run");
    return request;
}

/* A lost connection must not leave work running on a GPU that others share. So a child waits for
 * the pipe of replies to be closed, and then ends this process. */
static void end_with_listener(int replies) {
    pid_t server = getpid();
    if (fork() != 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == server && TEMP_FAILURE_RETRY(poll(&(struct pollfd){replies}, 1, -1)) > 0)
        kill(server, SIGTERM);
    _exit(0);
}

static bool load_labs(Service *service, Error *error) {
    Invocation *invocation = &service->invocation;
    invocation->layout.course = service->folder;
    if (!course_load(&invocation->course, service->folder.text, error))
        return false;
    for (size_t i = 0; i < invocation->course.labs.count; i++) {
        const Lab *lab = &invocation->course.labs.items[i];
        if (!field_equals(json_object_get(service->request, "labs"), lab->id, lab->version.hex))
            return error_set(
                error, "this grader reads %s differently; install the same build on both", lab->id);
    }
    return true;
}

/* ---- check. */

static bool serve_check(Service *service, Error *error) {
    const Invocation *invocation = &service->invocation;
    uint64_t audience = field_whole(service->request, "manner");
    Source source;
    json_t *record = NULL;
    if (parcel_source(json_object_get(service->request, "source"), &source, error) &&
        load_labs(service, error)) {
        const Lab *lab = &invocation->course.labs.items[0];
        const Options *options = &invocation->options;
        RemoteCheck check = {lab, &source, options->backend, options->seed, REMOTE_AS_IN_CLASS};
        if (audience == REMOTE_AS_IN_CLASS)
            record = remote_check_here(invocation, &check, NULL, error);
        else
            record = target_grade(invocation, lab, &source, options->backend,
                                  audience == REMOTE_FOR_PERSON, error);
    }
    source_free(&source);
    return json_object_set_new(service->last, "record", record) == 0;
}

/* ---- grade. */

static bool send_run(void *context, const char *key, const json_t *record, Error *error) {
    return send_reply(context, json_pack("{ss sO}", "key", key, "record", record), error);
}

static bool serve_grade(Service *service, Error *error) {
    const Invocation *invocation = &service->invocation;
    const json_t *plan = json_object_get(service->request, "plan");
    Path blobs = path_join(service->folder.text, "blobs");
    Machine machine = {0};
    bool ok =
        load_labs(service, error) &&
        work_open_machine(&machine, &invocation->layout, plan, NULL, error) &&
        send_reply(service, json_pack("{ss}", "device", machine_device_name(&machine)), error) &&
        work_grade(&(Work){&invocation->course, &machine, blobs.text, invocation->options.jobs,
                           send_run, service},
                   json_object_get(plan, "items"), error);
    machine_close(&machine);
    return ok;
}

/* ---- run. */

static void add_word(Strings *argv, const json_t *parcel) {
    Text word = parcel_bytes(parcel);
    strings_take(argv, text_take(&word));
}

/* Whoever names a machine for `run` wants its GPU, unless they ask for what only the virtual one
 * has. */
static Backend backend_for_run(const Service *service) {
    Backend asked = service->invocation.options.backend;
    if (asked != BACKEND_AUTO || field_is_true(service->request, "unoptimised"))
        return asked;
    Gpu gpu;
    Error why;
    if (gpu_probe(&gpu, &why))
        return BACKEND_GPU;
    fprintf(stderr, "note: that machine has no GPU (%s), so its virtual one is used\n",
            why.message);
    return BACKEND_VIRTUAL;
}

static Strings command_for_run(const Service *service) {
    const json_t *request = service->request;
    Strings argv = {0};
    STRINGS_ADD(&argv, "grader", "run", "--confine", "--backend",
                backend_name(backend_for_run(service)));
    add_word(&argv, json_object_get(request, "program"));
    if (field_is_true(request, "unoptimised"))
        STRINGS_ADD(&argv, "--unoptimised");
    if (field_is_true(request, "unchecked"))
        STRINGS_ADD(&argv, "--unchecked");
    json_int_t gpus = json_integer_value(json_object_get(request, "gpus"));
    if (gpus > 0)
        strings_take(&argv, alloc_format("--gpus=%lld", (long long)gpus));
    if (field_is_true(request, "reports"))
        STRINGS_ADD(&argv, "--report", ".report.json");
    STRINGS_ADD(&argv, "--");
    EACH_JSON(argument, json_object_get(request, "arguments"))
        add_word(&argv, argument);
    return argv;
}

static bool send_output(const Service *service, int output, Error *error) {
    char buffer[1 << 16];
    for (;;) {
        ssize_t size = TEMP_FAILURE_RETRY(read(output, buffer, sizeof buffer));
        if (size <= 0)
            return true;
        if (!send_reply(service, json_pack("{so}", "output", parcel_of_bytes(buffer, (size_t)size)),
                        error))
            return false;
    }
}

static bool serve_run(Service *service, Error *error) {
    Strings argv = command_for_run(service);
    int ends[2];
    pid_t child = process_fork_with_pipe(ends, error);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDOUT_FILENO);
        if (chdir(service->folder.text) == 0)
            execv("/proc/self/exe", argv.items);
        perror("error: cannot start the grader");
        _exit(STATUS_NO_VERDICT);
    }
    strings_free(&argv);
    if (child < 0)
        return false;
    close(ends[1]);
    bool ok = send_output(service, ends[0], error);
    close(ends[0]);
    json_object_set_new(service->last, "status", json_integer(process_wait(child)));
    Text report = {0};
    Error ignored;
    if (file_read(path_join(service->folder.text, ".report.json").text, SIZE_MAX, &report,
                  &ignored))
        json_object_set_new(service->last, "report", parcel_of_bytes(report.data, report.length));
    text_free(&report);
    return ok;
}

/* ---- Any request. */

static bool serve(Service *service, const char *scratch, Error *error) {
    const json_t *request = service->request;
    Options *options = &service->invocation.options;
    options->backend = backend_named(field_text(request, "backend"));
    options->seed = field_whole(request, "seed");
    if (field_whole(request, "jobs") > 0)
        options->jobs = field_whole(request, "jobs");
    if (field_is_true(request, "no_sandbox"))
        setenv(SANDBOX_VARIABLE, "none", 1);
    service->folder = path_join(scratch, "request");
    if (mkdir(service->folder.text, 0700) != 0)
        return error_set(error, "cannot write in %s: %s", scratch, strerror(errno));
    if (!parcel_unpack(json_object_get(request, "files"), service->folder.text, error))
        return false;
    if (field_equals(request, "task", "check"))
        return serve_check(service, error);
    if (field_equals(request, "task", "grade"))
        return serve_grade(service, error);
    return serve_run(service, error);
}

int command_remote(const Invocation *invocation) {
    /* Whatever else prints must not be taken for a reply. */
    Service service = {*invocation, .replies = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0),
                       .last = json_pack("{sb}", "end", true)};
    dup2(STDERR_FILENO, STDOUT_FILENO);
    file_send(service.replies, REMOTE_GREETING, strlen(REMOTE_GREETING));
    end_with_listener(service.replies);
    Scratch scratch = {0};
    Error error;
    json_t *request = read_request(&error);
    service.request = request;
    bool ok =
        request && scratch_open(&scratch, &error) && serve(&service, scratch.folder.text, &error);
    if (!ok)
        field_set_text(service.last, "error", error.message);
    scratch_close(&scratch);
    send_reply(&service, service.last, &error);
    course_free(&service.invocation.course);
    json_decref(request);
    return ok ? STATUS_FINE : STATUS_NO_VERDICT;
}
