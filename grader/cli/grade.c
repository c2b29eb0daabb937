/* `grader grade PATH --out DIR`, and `grader demo`, which is that on the sample class. */
#include <string.h>

#include "class/entries.h"
#include "class/ledger.h"
#include "class/slurm.h"
#include "class/work.h"
#include "cli/results.h"
#include "course/discovery.h"
#include "intake/download.h"
#include "score/record.h"
#include "study/terms.h"
#include "system/fields.h"

static SlurmOptions slurm_options(const Options *options) {
    return (SlurmOptions){strings_list(&options->sbatch_options), options->slurm_setup,
                          options->slurm_tasks ? options->slurm_tasks : SLURM_DEFAULT_TASKS};
}

static bool check_usage(const Options *options, Error *error) {
    if (!options->out)
        return error_set(error, "say where the results go, as in --out results");
    Path class = path_resolve(options->operand), out = path_resolve(options->out);
    if (strcmp(out.text, class.text) == 0)
        return error_set(error, "%s is the class itself; give --out another folder", options->out);
    if (path_is_within(class.text, path_join(out.text, "students").text) ||
        path_is_within(class.text, path_join(out.text, "store").text))
        return error_set(error,
                         "results would be written into the class; give --out another folder");
    SlurmOptions slurm = slurm_options(options);
    if (options->slurm && options->remote)
        return error_set(error, "give --slurm or --remote, but not both");
    if (options->slurm && options->dry_run)
        return error_set(error,
                         "Slurm's tasks store what they grade; leave out --slurm or --dry-run");
    if (options->slurm)
        return slurm_check(&slurm, error);
    return (!options->slurm_setup && !options->slurm_tasks && !slurm.sbatch_options) ||
           error_set(error, "--sbatch, --slurm-setup and --slurm-tasks go with --slurm");
}

static bool agrees_with_policy(const Invocation *invocation, const Policy *policy, Error *error) {
    const Options *options = &invocation->options;
    if (invocation->lab && !policy_for(policy, invocation->lab->id)->offered)
        return error_set(error, "the course file does not list %s", invocation->lab->id);
    bool are_both_given = options->backend != BACKEND_AUTO && policy->backend != BACKEND_AUTO;
    if (are_both_given && options->backend != policy->backend)
        return error_set(error, "the course file's source of timing needs --backend %s",
                         backend_name(policy->backend));
    return true;
}

/* The course's own course.yaml is used only for a new results folder. One that has grades already
 * keeps its rules, even if that file has appeared since. */
static bool take_policy(const Invocation *invocation, Class *class, Error *error) {
    SettingFiles files = invocation->options.files;
    Path own = terms_file(&invocation->layout);
    const json_t *ledger = class->store.ledger;
    bool could_use_own =
        !files.course_file && !json_object_get(ledger, "course_file") && path_exists(own.text);
    if (could_use_own && terms_are_the_default(&invocation->layout) &&
        json_object_size(json_object_get(ledger, "labs")) == 0)
        files.course_file = own.text;
    if (could_use_own)
        fprintf(stderr, files.course_file ? "Course file: %s\n" : TERMS_UNUSED, own.text);
    return settings_take_policy(class, &files, error);
}

static json_t *read_download(const Invocation *invocation, const Class *class,
                             const Attempts *attempts, Error *error) {
    json_t *offered = json_array();
    for (size_t i = 0; i < class->policy.labs.count; i++)
        if (class->policy.labs.items[i].offered)
            json_array_append_new(offered, json_string(class->policy.labs.items[i].lab->id));
    json_t *download =
        download_read(attempts,
                      &(DownloadRequest){&invocation->course, invocation->lab, offered,
                                         class->store.blobs.text, invocation->options.jobs},
                      error);
    json_decref(offered);
    return download;
}

static bool add_download(const Invocation *invocation, Class *class, const json_t *download,
                         Error *error) {
    const char *path = invocation->options.operand;
    if (field_number(download, "attempts") == 0)
        return error_set(error, "%s has no students; give each a folder or a .cu file", path);
    if (field_length(download, "labs") == 0)
        return error_set(error,
                         "no file in %s matches a lab of this course; name the lab with --lab, or "
                         "grade inside its course",
                         path);
    fprintf(stderr, "Submissions: %.0f, in the %s layout.\n", field_number(download, "attempts"),
            field_text(download, "layout"));
    ledger_add(class->store.ledger, download);
    return settings_take_sheets(class, &invocation->options.files,
                                json_object_get(download, "labs"), error);
}

/* The folder is unlocked meanwhile: the last task writes the views, in case nobody is waiting. */
static bool run_on_slurm(Results *results, const Invocation *invocation, const json_t *plan,
                         Error *error) {
    Store store = store_at(invocation->options.out);
    if (field_length(plan, "items") == 0)
        return true;
    if (!store_save(&results->class.store, error))
        return false;
    json_t *baseline = json_incref(results->baseline);
    results_close(results);
    SlurmOptions options = slurm_options(&invocation->options);
    if (!slurm_run(&store, &invocation->layout, plan, &options, error))
        command_fail(STATUS_NO_VERDICT, error); /* what did come is still published */
    bool ok = results_open(results, invocation, invocation->options.out, STORE_CHANGE, error);
    json_decref(results->baseline);
    results->baseline = baseline;
    return ok;
}

static int run_and_publish(Results *results, const Invocation *invocation, const json_t *labs) {
    const Options *options = &invocation->options;
    Error error;
    json_t *entries = entries_list(&results->class, &error);
    if (!entries)
        return command_fail(STATUS_BAD_USAGE, &error);
    Backend pinned = results->class.policy.backend;
    json_t *plan =
        work_plan(&results->class, &invocation->layout, entries,
                  &(WorkRequest){labs, pinned == BACKEND_AUTO ? options->backend : pinned,
                                 options->has_seed, options->again, options->seed});
    json_decref(entries);
    bool ok = options->slurm ? run_on_slurm(results, invocation, plan, &error)
                             : results_run_plan(results, invocation, plan, &error);
    ok = ok && results_publish(results, &error);
    json_decref(plan);
    if (ok)
        return results_print(results);
    Error cause = error;
    SET_FIELD(error.message, "%s; run the same command again to grade the rest", cause.message);
    return command_fail(STATUS_NO_VERDICT, &error);
}

static int grade_into(Results *results, const Invocation *invocation, const Attempts *attempts) {
    Error error;
    if (!take_policy(invocation, &results->class, &error) ||
        !agrees_with_policy(invocation, &results->class.policy, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    json_t *download = read_download(invocation, &results->class, attempts, &error);
    if (!download)
        return command_fail(STATUS_NO_VERDICT, &error);
    bool ok = add_download(invocation, &results->class, download, &error);
    if (ok && !invocation->options.dry_run)
        ok =
            discovery_link(&invocation->layout, LINK_FROM_RESULTS, invocation->options.out, &error);
    int status = ok ? run_and_publish(results, invocation, json_object_get(download, "labs"))
                    : command_fail(STATUS_BAD_USAGE, &error);
    json_decref(download);
    return status;
}

static int grade(const Invocation *invocation, const Attempts *attempts) {
    Results results;
    Error error;
    int status = results_open(&results, invocation, invocation->options.out, STORE_CREATE, &error)
                     ? grade_into(&results, invocation, attempts)
                     : command_fail(STATUS_BAD_USAGE, &error);
    results_close(&results);
    return status;
}

int command_grade(const Invocation *invocation) {
    const Options *options = &invocation->options;
    Listing listing = {0};
    Attempts attempts = {0};
    Error error;
    bool ready = check_usage(options, &error) &&
                 settings_check(&options->files, &invocation->course, &error) &&
                 listing_read(&listing, options->operand, options->out, &error) &&
                 attempts_find(&attempts, &listing, &invocation->course, &error);
    int status = ready ? grade(invocation, &attempts) : command_fail(STATUS_BAD_USAGE, &error);
    attempts_free(&attempts);
    listing_free(&listing);
    return status;
}

int command_demo(const Invocation *invocation) {
    Path class = path_join(invocation->layout.root.text, "demo/class");
    Invocation demo = *invocation;
    demo.options.operand = class.text;
    demo.options.has_seed = true; /* the default one, so that the demo repeats */
    if (!demo.options.out)
        demo.options.out = "demo-results";
    return command_grade(&demo);
}
