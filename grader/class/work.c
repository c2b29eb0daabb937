/* A run's key is a digest of the grader's version, the lab's version, the seed, the round and
 * the student's files. A change to any of them gives a key that has no run yet, so nothing is
 * ever invalidated in place. The round is a counter for each lab, which is raised to have it all
 * graded again. */
#include "class/work.h"

#include <string.h>
#include <sys/statvfs.h>

#include "class/overrides.h"
#include "intake/hand_in.h"
#include "report/progress.h"
#include "score/grade.h"
#include "system/fields.h"
#include "system/jobs.h"
#include "system/secret.h"

enum {
    SCRATCH_MIB = 64 /* several times what one build leaves */
};

/* ---- Planning. */

typedef struct {
    Class *class;
    const WorkRequest *request;
    json_t *plan, *planned;
    Digest grader;
} Planner;

static bool is_of_right_machine(const json_t *run, const Planner *planner) {
    unsigned toolkit = planner->class->policy.toolkit;
    return (planner->request->backend == BACKEND_AUTO ||
            field_equals(run, "backend", backend_name(planner->request->backend))) &&
           (!toolkit || string_number_after(field_text(run, "toolchain"), "nvcc ") == toolkit);
}

static Digest key_of(const Planner *planner, const Lab *lab, const json_t *lab_settings,
                     const json_t *files) {
    Digest key = planner->grader;
    digest_add_string(&key, lab->id);
    digest_add_string(&key, lab->version.hex);
    fields_digest(&key, json_object_get(lab_settings, "seed"));
    fields_digest(&key, json_object_get(lab_settings, "round"));
    fields_digest(&key, files);
    return key;
}

static json_t *hand_in_for(const json_t *entry, const Lab *lab) {
    json_t *hand_in = json_object_get(entry, "hand_in");
    return field_equals(entry, "lab", lab->id) && hand_in_files(hand_in) ? hand_in : NULL;
}

/* A lab keeps its seed until the instructor names another. If they never have, it is a random
 * secret, so that no student can know the inputs in advance. */
static void choose_seed(json_t *lab_settings, const WorkRequest *request, const Policy *policy) {
    bool has_one = json_object_get(lab_settings, "seed") != NULL;
    if (request->has_seed || policy->has_seed) {
        uint64_t named = request->has_seed ? request->seed : policy->seed;
        if (named != field_whole(lab_settings, "seed"))
            json_object_del(lab_settings, "secret");
        json_object_set_new(lab_settings, "seed", json_integer((json_int_t)named));
    } else if (!has_one) {
        json_object_set_new(lab_settings, "seed", json_integer((json_int_t)secret_number()));
        json_object_set_new(lab_settings, "secret", json_true());
    }
}

static bool has_run_of_wrong_machine(const Planner *planner, const json_t *entries, const Lab *lab,
                                     const json_t *lab_settings) {
    if (planner->request->backend == BACKEND_AUTO && !planner->class->policy.toolkit)
        return false;
    EACH_JSON(entry, entries) {
        const json_t *hand_in = hand_in_for(entry, lab);
        if (!hand_in)
            continue;
        Digest key = key_of(planner, lab, lab_settings, hand_in_files(hand_in));
        json_t *run = store_run(&planner->class->store, key.hex);
        bool is_wrong = *field_text(run, "device") && !is_of_right_machine(run, planner);
        json_decref(run);
        if (is_wrong)
            return true;
    }
    return false;
}

/* A new round starts if it is asked for, or if any run has the wrong back end or toolkit. */
static void choose_seed_and_round(const Planner *planner, const json_t *entries, const Lab *lab,
                                  json_t *lab_settings) {
    choose_seed(lab_settings, planner->request, &planner->class->policy);
    if (planner->request->again || has_run_of_wrong_machine(planner, entries, lab, lab_settings))
        json_object_set_new(lab_settings, "round",
                            json_integer((json_int_t)field_whole(lab_settings, "round") + 1));
}

static bool is_done(const Store *store, const char *key) {
    json_t *run = store_run(store, key);
    bool done = run && !record_has_status(run, record_status_name(RECORD_ERROR));
    json_decref(run);
    return done;
}

static void plan_lab(Planner *planner, const json_t *entries, const Lab *lab) {
    Store *store = &planner->class->store;
    json_t *lab_settings = json_object_get(json_object_get(store->ledger, "labs"), lab->id);
    bool is_asked = fields_contain(planner->request->labs, lab->id);
    if (is_asked)
        choose_seed_and_round(planner, entries, lab, lab_settings);
    EACH_JSON(entry, entries) {
        json_t *hand_in = hand_in_for(entry, lab);
        if (!hand_in || (!is_asked && is_done(store, field_text(hand_in, "run"))))
            continue;
        Digest key = key_of(planner, lab, lab_settings, hand_in_files(hand_in));
        field_set_text(hand_in, "run", key.hex);
        if (json_object_get(planner->planned, key.hex) || is_done(store, key.hex))
            continue;
        json_object_set_new(planner->planned, key.hex, json_true());
        json_array_append_new(field_array(planner->plan, "items"),
                              json_pack("{ss ss sI sO}", "key", key.hex, "lab", lab->id, "seed",
                                        (json_int_t)field_whole(lab_settings, "seed"), "files",
                                        hand_in_files(hand_in)));
    }
}

json_t *work_plan(Class *class, const Layout *layout, const json_t *entries,
                  const WorkRequest *request) {
    Planner planner = {class, request,
                       json_pack("{si ss si s[]}", "format", STORE_FORMAT, "backend",
                                 backend_name(request->backend), "toolkit",
                                 (int)class->policy.toolkit, "items"),
                       json_object(), machine_grader_version(layout)};
    overrides_add_lab_versions(&class->store);
    for (size_t i = 0; i < class->course->labs.count; i++)
        plan_lab(&planner, json_object_get(entries, "entries"), &class->course->labs.items[i]);
    json_decref(planner.planned);
    return planner.plan;
}

/* ---- Running. */

bool work_open_machine(Machine *machine, const Layout *layout, const json_t *plan,
                       const char *const *private_folders, Error *error) {
    Backend backend = backend_named(field_text(plan, "backend"));
    unsigned toolkit = (unsigned)field_whole(plan, "toolkit");
    if (!machine_open(machine, layout, backend, private_folders, error))
        return false;
    if (toolkit && string_number_after(machine->toolchain, "nvcc ") != toolkit)
        return error_set(
            error,
            "the course file asks for CUDA %u, but this is %s; set CUDACXX to the right nvcc",
            toolkit, machine->toolchain);
    return true;
}

typedef struct {
    const Work *work;
    const json_t *items;
    size_t parts_at_once;
    Error *fault;
} Batch;

/* On a full disk the compiler may fail with an error that looks like the student's. */
static bool has_room(const Machine *machine) {
    struct statvfs disk;
    return statvfs(machine->scratch.folder.text, &disk) != 0 || disk.f_blocks == 0 ||
           (uint64_t)disk.f_bavail * disk.f_frsize >> 20 >= SCRATCH_MIB;
}

static Grading grading_of(const Batch *batch, const json_t *item) {
    return (Grading){batch->work->machine, field_whole(item, "seed"), batch->parts_at_once};
}

static json_t *grade_item(const Batch *batch, const json_t *item) {
    Grading grading = grading_of(batch, item);
    Error error;
    const Lab *lab = course_find(batch->work->course, field_text(item, "lab"), &error);
    Source source;
    json_t *record;
    if (hand_in_load(&source, json_object_get(item, "files"), batch->work->blobs, &error))
        record = grade_source(&grading, lab, &source);
    else
        record = grade_nothing(&grading, lab, RECORD_ERROR, error.message);
    source_free(&source);
    return record;
}

/* Returns the item's record; or {"full": true} if the disk was nearly full before or after it. */
static json_t *item_job(const void *context, size_t index) {
    const Batch *batch = context;
    if (has_room(batch->work->machine)) {
        json_t *record = grade_item(batch, json_array_get(batch->items, index));
        if (has_room(batch->work->machine))
            return record;
        json_decref(record);
    }
    return json_pack("{sb}", "full", true);
}

static bool keep_result(void *context, size_t index, json_t *result) {
    Batch *batch = context;
    const json_t *item = json_array_get(batch->items, index);
    if (field_is_true(result, "full"))
        return error_set(batch->fault, "%s has less than %d MiB free",
                         path_parent(batch->work->machine->scratch.folder.text).text, SCRATCH_MIB);
    Grading grading = grading_of(batch, item);
    Error error;
    json_t *record = grade_from_job(
        &grading, course_find(batch->work->course, field_text(item, "lab"), &error), result);
    bool ok =
        batch->work->sink(batch->work->context, field_text(item, "key"), record, batch->fault);
    json_decref(record);
    return ok;
}

bool work_grade(const Work *work, const json_t *items, Error *error) {
    EACH_JSON(item, items)
        if (!course_find(work->course, field_text(item, "lab"), error))
            return false;
    size_t count = json_array_size(items);
    *error = (Error){0};
    /* With fewer files than cores, each file's parts are judged in parallel too. */
    Batch batch = {work, items, MAX_OF(work->jobs / MAX_OF(count, 1), 1), error};
    json_decref(jobs_run_watched(item_job, keep_result, &batch, count, work->jobs));
    return !*error->message;
}

typedef struct {
    const Store *store;
    Progress progress;
} Storer;

static bool store_record(void *context, const char *key, const json_t *record, Error *error) {
    Storer *storer = context;
    progress_show(&storer->progress, storer->progress.done + 1);
    return store_put_run(storer->store, key, record, error);
}

bool work_run(const Store *store, const Course *course, const Machine *machine, const json_t *items,
              size_t jobs, Error *error) {
    Storer storer = {store, progress_start(json_array_size(items))};
    Work work = {course, machine, store->blobs.text, jobs, store_record, &storer};
    bool ok = work_grade(&work, items, error);
    progress_end(&storer.progress);
    return ok;
}
