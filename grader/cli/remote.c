#include "cli/remote.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "class/parcel.h"
#include "cli/remote_link.h"
#include "report/progress.h"
#include "score/grade.h"
#include "score/record.h"
#include "system/blobs.h"
#include "system/utf8.h"

/* Where the program's file goes there. It is deep enough for a header such as "../../../x.h". */
#define PROGRAM_FOLDER "source/a/b/c"

static json_t *request_for(const char *task, const Options *options, Backend backend) {
    return json_pack("{ss ss sb sI s{}}", "task", task, "backend", backend_name(backend),
                     "no_sandbox", options->no_sandbox, "jobs",
                     (json_int_t)(options->has_jobs ? options->jobs : 0), "files");
}

static bool add_lab(json_t *request, const Lab *lab, Error *error) {
    json_t *labs = field_object(request, "labs");
    if (json_object_get(labs, lab->id))
        return true;
    field_set_text(labs, lab->id, lab->version.hex);
    return parcel_add_lab(json_object_get(request, "files"), lab, error);
}

static bool is_record(const json_t *record, Error *error) {
    return field_number(record, "format") == RECORD_FORMAT ||
           error_set(error, "the other grader sent a damaged result, so there is no verdict");
}

/* ---- check. */

static bool take_record(void *context, const json_t *reply, Error *error) {
    json_t **record = context;
    json_decref(*record);
    *record = json_incref(json_object_get(reply, "record"));
    return is_record(*record, error);
}

json_t *remote_check(const Options *options, const RemoteCheck *check, Error *error) {
    json_t *request = request_for("check", options, check->backend), *record = NULL;
    json_object_set_new(request, "source", parcel_of_source(check->source));
    json_object_set_new(request, "seed", json_integer((json_int_t)check->seed));
    json_object_set_new(request, "manner", json_integer(check->audience));
    bool ok = add_lab(request, check->lab, error) &&
              remote_ask(options->remote, request, false, take_record, &record, error);
    json_decref(request);
    if (ok)
        return record;
    json_decref(record);
    return NULL;
}

json_t *remote_check_here(const Invocation *invocation, const RemoteCheck *check,
                          const char *const *private_folders, Error *error) {
    Machine machine;
    json_t *record = NULL;
    if (machine_open(&machine, &invocation->layout, check->backend, private_folders, error)) {
        Grading grading = {&machine, check->seed, invocation->options.jobs};
        record = grade_source(&grading, check->lab, check->source);
    }
    machine_close(&machine);
    return record;
}

/* ---- grade. */

typedef struct {
    const char *host;
    const Store *store;
    json_t *awaited; /* a set of keys */
    Progress progress;
} Collector;

static bool take_run(void *context, const json_t *reply, Error *error) {
    Collector *collector = context;
    const char *key = field_text(reply, "key");
    size_t total = collector->progress.total;
    if (*field_text(reply, "device")) {
        Text line = {0};
        utf8_format_inert(&line, "Grading %zu file%s on the %s of %s.", total, total > 1 ? "s" : "",
                          field_text(reply, "device"), collector->host);
        fprintf(stderr, "%s\n", line.data);
        text_free(&line);
    }
    if (json_object_del(collector->awaited, key) != 0)
        return true;
    progress_show(&collector->progress, collector->progress.done + 1);
    const json_t *record = json_object_get(reply, "record");
    return is_record(record, error) && store_put_run(collector->store, key, record, error);
}

/* A stored file that is absent or damaged is left out. The other machine then reports an error for
 * that one item, and grades the rest. */
static void add_blobs(json_t *request, const Store *store, const json_t *item) {
    EACH_JSON(file, json_object_get(item, "files")) {
        const char *name = field_text(file, "sha256");
        Error ignored;
        parcel_add_file(json_object_get(request, "files"), blobs_path(store->blobs.text, name).text,
                        path_join("blobs", name).text, &ignored);
    }
}

bool remote_run_plan(const Options *options, const Store *store, const Course *course,
                     const json_t *plan, Error *error) {
    json_t *request = request_for("grade", options, backend_named(field_text(plan, "backend")));
    json_object_set(request, "plan", (json_t *)plan);
    Collector collector = {options->remote, store, json_object(),
                           progress_start(field_length(plan, "items"))};
    bool ok = true;
    EACH_JSON(item, json_object_get(plan, "items")) {
        const Lab *lab = ok ? course_find(course, field_text(item, "lab"), error) : NULL;
        ok = lab && add_lab(request, lab, error);
        add_blobs(request, store, item);
        json_object_set_new(collector.awaited, field_text(item, "key"), json_true());
    }
    ok = ok && remote_ask(options->remote, request, false, take_run, &collector, error);
    progress_end(&collector.progress);
    json_decref(collector.awaited);
    json_decref(request);
    return ok;
}

/* ---- run. */

typedef struct {
    const Options *options;
    int status;
} RemoteRun;

static bool take_output(void *context, const json_t *reply, Error *error) {
    RemoteRun *run = context;
    Text output = parcel_bytes(json_object_get(reply, "output"));
    Text report = parcel_bytes(json_object_get(reply, "report"));
    run->status = (int)field_whole(reply, "status");
    bool ok = (file_send(STDOUT_FILENO, text_string(&output), output.length) ||
               error_set(error, "cannot write the output")) &&
              (report.length == 0 || !run->options->report ||
               file_replace(run->options->report, report.data, report.length, error));
    text_free(&output);
    text_free(&report);
    return ok;
}

static bool add_program(json_t *request, const Options *options, const Source *source,
                        Error *error) {
    Path folder = path_parent(options->operand);
    json_object_set_new(
        request, "program",
        parcel_of_string(path_join(PROGRAM_FOLDER, source->files.items[0].name).text));
    for (size_t i = 0; i < source->files.count; i++) {
        const char *name = source->files.items[i].name;
        if (!parcel_add_file(json_object_get(request, "files"), path_join(folder.text, name).text,
                             path_join(PROGRAM_FOLDER, name).text, error))
            return false;
    }
    return true;
}

/* An argument that names a file here names a copy of it there. */
static bool add_arguments(json_t *request, const char *const *arguments, Error *error) {
    for (size_t i = 0; arguments && arguments[i]; i++) {
        struct stat status;
        bool is_file = stat(arguments[i], &status) == 0 && S_ISREG(status.st_mode);
        Path copy = path_format("arguments/%zu/%s", i, path_name(arguments[i]));
        if (is_file &&
            !parcel_add_file(json_object_get(request, "files"), arguments[i], copy.text, error))
            return false;
        json_array_append_new(field_array(request, "arguments"),
                              parcel_of_string(is_file ? copy.text : arguments[i]));
    }
    return true;
}

int remote_run_program(const Options *options, const Source *source) {
    json_t *request = request_for("run", options, options->backend);
    json_object_set_new(request, "unoptimised", json_boolean(options->unoptimised));
    json_object_set_new(request, "unchecked", json_boolean(options->unchecked));
    json_object_set_new(request, "gpus", json_integer((json_int_t)options->gpus));
    json_object_set_new(request, "reports", json_boolean(options->report));
    RemoteRun run = {options};
    Error error;
    if (!add_program(request, options, source, &error) ||
        !add_arguments(request, options->program_arguments, &error))
        run.status = command_fail(STATUS_BAD_USAGE, &error);
    else if (!remote_ask(options->remote, request, true, take_output, &run, &error))
        run.status = command_fail(STATUS_NO_VERDICT, &error);
    json_decref(request);
    return run.status;
}
