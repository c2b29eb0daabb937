/* The work is done in rounds. A round submits one job array for the items that have no run yet,
 * and polls until they all have one or the queue has no job for this folder. Rounds go on until
 * nothing is left, or until several in a row bring no result.
 *
 * The jobs' name comes from the results folder's path. So a command that is interrupted and
 * started again finds the job that is still running, and waits for it instead of submitting
 * another. */
#include "class/slurm.h"

#include <ctype.h>
#include <glib.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "report/progress.h"
#include "sandbox/sandbox.h"
#include "score/record.h"
#include "system/fields.h"
#include "system/process.h"

enum {
    MOST_IDLE_ROUNDS = 2, /* arrays in a row that bring no result */
    MOST_SILENT_POLLS = 20,
    FIRST_POLL_MS = 250,
    LONGEST_POLL_MS = 30000,
};

typedef struct {
    const Store *store;
    const Layout *layout;
    const json_t *plan;
    const SlurmOptions *options;
    Path folder;       /* for plans, scripts and logs; absolute */
    char name[32];     /* of this results folder's jobs */
    char cluster[128]; /* that the last job went to; empty for this node's own */
    Progress progress;
} Dispatch;

static json_t *items_left(const Store *store, const json_t *plan, size_t first, size_t step) {
    json_t *left = json_array();
    for (size_t i = first; i < field_length(plan, "items"); i += step) {
        json_t *item = json_array_get(json_object_get(plan, "items"), i);
        if (!path_exists(store_run_path(store, field_text(item, "key")).text))
            json_array_append(left, item);
    }
    return left;
}

json_t *slurm_items_left(const Store *store, const json_t *plan) {
    return items_left(store, plan, 0, 1);
}

json_t *slurm_task_items(const Store *store, const json_t *plan, size_t task) {
    return items_left(store, plan, task, MAX_OF(field_whole(plan, "tasks"), 1));
}

bool slurm_check(const SlurmOptions *options, Error *error) {
    Path found;
    if (!path_find_program("sbatch", &found) || !path_find_program("squeue", &found))
        return error_set(error,
                         "--slurm needs sbatch and squeue on PATH; run this on a login node");
    return !options->setup || access(options->setup, R_OK) == 0 ||
           error_set(error, "cannot read the set-up script %s", options->setup);
}

/* ---- Submitting. */

static void append_word(Text *script, const char *word) {
    g_autofree char *quoted = g_shell_quote(word);
    text_format(script, " %s", quoted);
}

/* The script holds nothing that a student wrote. Their files are named in the plan, which no
 * shell reads. */
static Text script_for(const Dispatch *dispatch, const char *plan_path) {
    Text script = {0};
    text_format(&script, "#!/bin/bash\n");
    if (dispatch->options->setup) {
        text_format(&script, "source");
        append_word(&script, path_resolve(dispatch->options->setup).text);
        text_format(&script, " || exit\n");
    }
    text_format(&script, "exec env");
    append_word(&script,
                path_format(LAYOUT_COURSE_VARIABLE "=%s", dispatch->layout->course.text).text);
    if (getenv(SANDBOX_VARIABLE))
        append_word(&script, path_format(SANDBOX_VARIABLE "=%s", getenv(SANDBOX_VARIABLE)).text);
    append_word(&script, path_join(dispatch->layout->build.text, "bin/grader").text);
    text_format(&script, " work");
    append_word(&script, plan_path);
    text_format(&script, " --jobs \"${SLURM_CPUS_PER_TASK:-1}\"\n");
    return script;
}

size_t slurm_array_limit(const char *config) {
    const char *line = strstr(config, "\nMaxArraySize");
    size_t size = line ? string_number_after(line, "= ") : SIZE_MAX;
    return MAX_OF(size, 1);
}

/* What the site's options, or else sbatch's own variable, give as -M; null if nothing. */
static const char *clusters_asked(const char *const *words) {
    const char *clusters = getenv("SBATCH_CLUSTERS");
    for (; words && *words; words++) {
        const char *word = *words;
        if (!strcmp(word, "-M") || !strcmp(word, "--clusters") || !strcmp(word, "--cluster"))
            clusters = words[1];
        else if (text_starts_with(word, "--clusters=") || text_starts_with(word, "--cluster="))
            clusters = strchr(word, '=') + 1;
        else if (text_starts_with(word, "-M"))
            clusters = word + strlen("-M");
    }
    return clusters;
}

/* `cluster` is null for this node's own. */
static size_t array_limit_of(const char *cluster) {
    Strings argv = {0};
    STRINGS_ADD(&argv, "scontrol");
    if (cluster)
        STRINGS_ADD(&argv, "-M", cluster);
    STRINGS_ADD(&argv, "show", "config");
    Text config = {0};
    Error ignored;
    process_capture(strings_list(&argv), &config, &ignored);
    size_t size = slurm_array_limit(text_string(&config));
    text_free(&config);
    strings_free(&argv);
    return size;
}

/* Given several clusters, sbatch may choose any. */
static size_t max_array_size(const SlurmOptions *options) {
    const char *asked = clusters_asked(options->sbatch_options);
    if (!asked || !*asked)
        return array_limit_of(NULL);
    Strings clusters = strings_split(asked, ',');
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < clusters.count; i++) {
        size_t limit = array_limit_of(clusters.items[i]);
        least = MIN_OF(least, limit);
    }
    strings_free(&clusters);
    return least;
}

/* This file names the cluster that the last job went to, so that a later command asks that one. */
static Path cluster_file(const Dispatch *dispatch) {
    return path_join(dispatch->folder.text, "cluster");
}

static void recall_cluster(Dispatch *dispatch) {
    Text name = {0};
    Error ignored;
    file_read(cluster_file(dispatch).text, sizeof dispatch->cluster, &name, &ignored);
    SET_FIELD(dispatch->cluster, "%s", text_string(&name));
    text_free(&name);
}

/* With --parsable, sbatch answers `id` or `id;cluster`. */
static bool note_cluster(Dispatch *dispatch, const char *reply, Error *error) {
    const char *separator = strchr(reply, ';');
    const char *name = separator ? separator + 1 : "";
    SET_FIELD(dispatch->cluster, "%.*s", (int)strcspn(name, "\n"), name);
    return file_replace(cluster_file(dispatch).text, dispatch->cluster, strlen(dispatch->cluster),
                        error);
}

static bool call_sbatch(Dispatch *dispatch, const char *script, size_t tasks, Error *error) {
    Strings argv = {0};
    /* The site's options may replace the first few, but not those that the grader relies on. */
    STRINGS_ADD(&argv, "sbatch", "--requeue", "--open-mode=append", "--output=%A_%a.log", "--chdir",
                dispatch->folder.text);
    strings_add_list(&argv, dispatch->options->sbatch_options);
    STRINGS_ADD(&argv, "--parsable", "--job-name", dispatch->name,
                path_format("--array=0-%zu", tasks - 1).text, script);
    Text reply = {0};
    bool ok = process_capture(strings_list(&argv), &reply, error) &&
              note_cluster(dispatch, text_string(&reply), error);
    if (ok)
        fprintf(stderr, "Slurm job %u has %zu tasks. It goes on if you log out.\n",
                string_number_after(text_string(&reply), ""), tasks);
    text_free(&reply);
    strings_free(&argv);
    return ok;
}

/* Each task takes every n-th item, so a class of any size fits in one array. */
static bool submit(Dispatch *dispatch, json_t *items, Error *error) {
    size_t allowed = max_array_size(dispatch->options);
    size_t tasks = MIN_OF(json_array_size(items), MIN_OF(dispatch->options->most_tasks, allowed));
    json_t *plan = json_copy((json_t *)dispatch->plan);
    json_object_set(plan, "items", items);
    json_object_set_new(plan, "tasks", json_integer((json_int_t)tasks));
    Digest digest = {0};
    fields_digest(&digest, plan);
    Path plan_path = path_format("%s/%.16s.json", dispatch->folder.text, digest.hex);
    Path script_path = path_format("%s/%.16s.sh", dispatch->folder.text, digest.hex);
    Text script = script_for(dispatch, plan_path.text);
    bool ok = fields_save(plan_path.text, plan, error) &&
              file_replace(script_path.text, script.data, script.length, error) &&
              call_sbatch(dispatch, script_path.text, tasks, error);
    text_free(&script);
    json_decref(plan);
    return ok;
}

/* ---- Waiting. */

static size_t count_left(Dispatch *dispatch) {
    Strings names = {0};
    Error ignored;
    folder_list(dispatch->store->runs.text, &names, &ignored); /* makes NFS look again */
    strings_free(&names);
    json_t *left = slurm_items_left(dispatch->store, dispatch->plan);
    size_t count = json_array_size(left);
    json_decref(left);
    progress_show(&dispatch->progress, dispatch->progress.total - count);
    return count;
}

/* A user's SQUEUE_PARTITION, SQUEUE_STATES and the like would hide the job, or show an old one. */
static void drop_queue_filters(void) {
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (text_starts_with(*name, "SQUEUE_"))
            unsetenv(*name);
}

/* False if squeue gave no answer. */
static bool ask_queue(const Dispatch *dispatch, bool *is_empty, Error *error) {
    Strings argv = {0};
    STRINGS_ADD(&argv, "squeue", "--noheader", "--all", "--format=%i", "--name", dispatch->name);
    if (*dispatch->cluster)
        STRINGS_ADD(&argv, "-M", dispatch->cluster);
    Text jobs = {0};
    bool answered = process_capture(strings_list(&argv), &jobs, error);
    /* A job's line starts with its number. Some versions add a line that names the cluster. */
    Strings lines = strings_split(text_string(&jobs), '\n');
    *is_empty = true;
    for (size_t i = 0; i < lines.count; i++)
        *is_empty &= !isdigit((unsigned char)lines.items[i][strspn(lines.items[i], " ")]);
    strings_free(&lines);
    text_free(&jobs);
    strings_free(&argv);
    return answered;
}

/* Waits until every run is there, or no job of this folder is queued or running. False if squeue
 * stops answering. */
static bool await_jobs(Dispatch *dispatch, Error *error) {
    int pause = FIRST_POLL_MS;
    size_t silent_polls = 0;
    while (count_left(dispatch) > 0) {
        bool is_empty;
        if (ask_queue(dispatch, &is_empty, error)) {
            if (is_empty)
                return true;
            silent_polls = 0;
        } else if (++silent_polls == MOST_SILENT_POLLS) {
            return false;
        }
        poll(NULL, 0, pause);
        pause = MIN_OF(pause + pause / 8, LONGEST_POLL_MS);
    }
    return true;
}

static bool run_rounds(Dispatch *dispatch, Error *error) {
    if (!await_jobs(dispatch, error))
        return false;
    for (size_t idle = 0, before = count_left(dispatch); before > 0;) {
        if (idle == MOST_IDLE_ROUNDS)
            return error_set(error, "Slurm's tasks left %zu files ungraded; their logs are in %s",
                             before, dispatch->folder.text);
        json_t *items = slurm_items_left(dispatch->store, dispatch->plan);
        bool ok = json_array_size(items) == 0 ||
                  (submit(dispatch, items, error) && await_jobs(dispatch, error));
        json_decref(items);
        if (!ok)
            return false;
        size_t after = count_left(dispatch);
        idle = after < before ? 0 : idle + 1;
        before = after;
    }
    return true;
}

/* A task that Slurm was killing may have stored a run with the status `error`. This removes such
 * runs, and damaged ones, so that they are made again. Returns whether there were any. */
static bool forget_failures(const Dispatch *dispatch) {
    bool any = false;
    EACH_JSON(item, json_object_get(dispatch->plan, "items")) {
        const char *key = field_text(item, "key");
        Path path = store_run_path(dispatch->store, key);
        bool exists = path_exists(path.text);
        json_t *run = exists ? store_run(dispatch->store, key) : NULL;
        if (exists && (!run || record_has_status(run, record_status_name(RECORD_ERROR))))
            any |= unlink(path.text) == 0;
        json_decref(run);
    }
    return any;
}

bool slurm_run(const Store *store, const Layout *layout, const json_t *plan,
               const SlurmOptions *options, Error *error) {
    Dispatch dispatch = {store, layout, plan, options,
                         path_join(path_resolve(store->folder.text).text, "slurm")};
    SET_FIELD(dispatch.name, "cuda-labs-%.12s",
              digest_of(dispatch.folder.text, strlen(dispatch.folder.text)).hex);
    if (!folder_make(dispatch.folder.text, error))
        return false;
    /* Two commands must not both find the queue empty, and both fill it. */
    int lock = file_lock(path_join(dispatch.folder.text, "lock").text, LOCK_EX);
    dispatch.progress = progress_start(field_length(plan, "items"));
    drop_queue_filters();
    recall_cluster(&dispatch);
    forget_failures(&dispatch);
    bool ok = run_rounds(&dispatch, error) &&
              (!forget_failures(&dispatch) || run_rounds(&dispatch, error));
    progress_end(&dispatch.progress);
    if (ok)
        unlink(cluster_file(&dispatch).text);
    if (lock >= 0)
        close(lock);
    return ok;
}
