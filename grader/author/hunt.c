#include "author/hunt.h"

#include <stdlib.h>
#include <string.h>

#include "build/program.h"
#include "score/part.h"
#include "score/points.h"
#include "system/jobs.h"
#include "system/utf8.h"

/* A mutant is runaway once it takes this many times the steps of the solution's longest case. */
enum {
    RUNAWAY_FACTOR = 4,
    RUNAWAY_MARGIN = 500000
};

typedef struct {
    const Hunt *hunt;
    Source source;
    Build build;
} Specimen;

/* Takes over `text`. Free the specimen whatever its build's status. */
static void specimen_build(Specimen *specimen, const Hunt *hunt, char *text, bool as_graded) {
    *specimen = (Specimen){.hunt = hunt};
    source_add(&specimen->source, &(Text){text, strlen(text)}, "solution.cu", SOURCE_PATH);
    free(text);
    BuildRequest request =
        build_request_to_grade(hunt->machine, hunt->lab, hunt->checks, &specimen->source);
    request.with_unoptimised = as_graded;
    build_run(&specimen->build, hunt->machine, &request);
}

static void specimen_free(Specimen *specimen) {
    build_free(&specimen->build);
    source_free(&specimen->source);
}

static bool reaches(const Hunt *hunt, size_t mutant, size_t part) {
    return strings_contain(&hunt->mutants->all.items[mutant].parts,
                           hunt->lab->parts.items[part].name);
}

static Digest key_of(const Hunt *hunt, const char *purpose) {
    Digest key = hunt->checks->identity;
    digest_add_string(&key, hunt->lab->version.hex);
    digest_add_string(&key, purpose);
    for (size_t i = 0; i < hunt->lab->parts.count; i++)
        part_digest_shares(&hunt->lab->parts.items[i], &key);
    return key;
}

/* ---- Jobs, which give {"fate"} or {"fault"}. */

static json_t *job_result(Fate fate, const Error *fault) {
    return *fault->message ? json_pack("{so}", "fault", utf8_json(fault->message))
                           : json_pack("{si}", "fate", fate);
}

static bool take_result(const json_t *result, char *fate, Error *error) {
    *fate = (char)field_number(result, "fate");
    return *fate || error_set(error, "%s",
                              json_is_string(result) ? json_string_value(result)
                                                     : field_text(result, "fault"));
}

/* ---- Screening. */

typedef struct {
    const Hunt *hunt;
    const char *folder; /* of the build that has them all */
    Text program, resources;
    json_t *baselines; /* for each part, how it does with the switch off */
} Screen;

static Verdict screen_part(const Hunt *hunt, const char *folder, size_t part, uint64_t step_limit) {
    Program program = {.machine = hunt->machine, .folder = folder};
    JudgeSubmission submission = {
        .optimised = program_for_judge(&program), .step_limit = step_limit, .is_mutant = true};
    return judge_part(&hunt->checks->definition->parts[part], &submission,
                      points_habits_asked(&hunt->lab->parts.items[part]), GRADE_DEFAULT_SEED);
}

static Fate fate_of(const Verdict *verdict, const Part *part) {
    if (verdict->outcome == OUTCOME_PASSED && verdict->habits_kept == points_habits_asked(part))
        return FATE_CORRECT;
    return verdict->outcome == OUTCOME_PASSED || verdict->outcome == OUTCOME_FAILED ? FATE_CAUGHT
                                                                                    : FATE_UNTRIED;
}

/* The switch costs registers and hinders the optimiser. If that breaks a rule, the part has no step
 * limit here, and its mutants are each built alone. */
static json_t *baseline_job(const void *context, size_t part) {
    const Screen *screen = context;
    Verdict verdict = screen_part(screen->hunt, screen->folder, part, 0);
    bool is_sound = fate_of(&verdict, &screen->hunt->lab->parts.items[part]) == FATE_CORRECT;
    uint64_t limit = is_sound ? RUNAWAY_FACTOR * verdict.most_steps + RUNAWAY_MARGIN : 0;
    verdict_free(&verdict);
    return json_pack("{sI}", "step_limit", (json_int_t)limit);
}

static json_t *screen_job(const void *context, size_t index) {
    const Screen *screen = context;
    const Hunt *hunt = screen->hunt;
    Text program = screen->program; /* this process's own copy */
    mutants_choose(&program, index);
    Path folder;
    Error fault = {0};
    if (!sandbox_make_folder(&hunt->machine->sandbox, &folder, &fault) ||
        !file_put(path_join(folder.text, BUILD_VIRTUAL_PROGRAM).text, program.data, program.length,
                  &fault) ||
        !file_put(path_join(folder.text, BUILD_RESOURCES).text, text_string(&screen->resources),
                  screen->resources.length, &fault))
        return job_result(FATE_UNTRIED, &fault);
    Fate fate = FATE_CORRECT;
    for (size_t part = 0; part < hunt->lab->parts.count && fate != FATE_CAUGHT; part++) {
        if (!reaches(hunt, index, part))
            continue;
        double limit = field_number(json_array_get(screen->baselines, part), "step_limit");
        Verdict verdict = {.outcome = OUTCOME_UNSUPPORTED};
        if (limit > 0)
            verdict = screen_part(hunt, folder.text, part, (uint64_t)limit);
        Fate here = fate_of(&verdict, &hunt->lab->parts.items[part]);
        fate = here == FATE_CORRECT ? fate : here;
        verdict_free(&verdict);
    }
    folder_remove(folder.text);
    return job_result(fate, &(Error){0});
}

static bool screen_built(Screen *screen, Text *fates, Error *error) {
    const Hunt *hunt = screen->hunt;
    if (!file_read(path_join(screen->folder, BUILD_VIRTUAL_PROGRAM).text, SIZE_MAX,
                   &screen->program, error) ||
        !file_read(path_join(screen->folder, BUILD_RESOURCES).text, SIZE_MAX, &screen->resources,
                   error))
        return false;
    screen->baselines = jobs_run(baseline_job, screen, hunt->lab->parts.count, hunt->jobs);
    json_t *results = jobs_run(screen_job, screen, fates->length, hunt->jobs);
    bool ok = true;
    for (size_t i = 0; ok && i < fates->length; i++)
        ok = take_result(json_array_get(results, i), &fates->data[i], error);
    json_decref(results);
    json_decref(screen->baselines);
    return ok;
}

/* If they do not build together, they all stay untried. */
static bool screen_all(const void *context, Text *fates, Error *error) {
    const Hunt *hunt = context;
    while (fates->length < hunt->mutants->all.count)
        text_format(fates, "%c", FATE_UNTRIED);
    Specimen all;
    specimen_build(&all, hunt, mutants_source_of_all(hunt->mutants), false);
    Screen screen = {hunt, all.build.folder.text};
    *error = all.build.fault;
    bool ok = all.build.status == BUILD_OK ? screen_built(&screen, fates, error)
                                           : all.build.status != BUILD_FAULT;
    text_free(&screen.program);
    text_free(&screen.resources);
    specimen_free(&all);
    return ok;
}

/* ---- Grading one for real: with unoptimised code too, and against the clock. */

typedef struct {
    const Hunt *hunt;
    size_t index;
} Quarry;

static Fate grade_part(const Specimen *specimen, size_t index, Error *fault) {
    const Hunt *hunt = specimen->hunt;
    Grading grading = {hunt->machine, GRADE_DEFAULT_SEED, 1, .is_course_file = true};
    json_t *result = part_grade(&grading, &specimen->build, hunt->lab, index);
    const json_t *part = json_object_get(result, "part");
    if (json_is_true(json_object_get(result, "fault")))
        SET_FIELD(fault->message, "%s", field_text(part, "reason"));
    Fate fate = !record_has_score(part)                                         ? FATE_INVALID
                : field_number(part, "score") < field_number(part, "max_score") ? FATE_CAUGHT
                                                                                : FATE_SURVIVED;
    json_decref(result);
    return fate;
}

static bool grade_one(const void *context, Text *result, Error *fault) {
    const Quarry *quarry = context;
    const Hunt *hunt = quarry->hunt;
    Specimen specimen;
    specimen_build(&specimen, hunt, mutants_source_of_one(hunt->mutants, quarry->index), true);
    if (specimen.build.status == BUILD_FAULT)
        *fault = specimen.build.fault;
    Fate fate = specimen.build.status == BUILD_OK ? FATE_SURVIVED : FATE_INVALID;
    for (size_t part = 0; part < hunt->lab->parts.count && fate == FATE_SURVIVED; part++)
        if (reaches(hunt, quarry->index, part))
            fate = grade_part(&specimen, part, fault);
    specimen_free(&specimen);
    text_format(result, "%c", fate);
    return !*fault->message;
}

static json_t *grade_job(const void *context, size_t index) {
    const Quarry *quarry = (const Quarry *)context + index;
    Digest key = key_of(quarry->hunt, "one mutant");
    digest_add(&key, (const char *)&quarry->index, sizeof quarry->index);
    Text fate = {0};
    Error fault = {0};
    cache_get(&quarry->hunt->machine->cache, &key, grade_one, quarry, &fate, &fault);
    json_t *result = job_result((Fate)*text_string(&fate), &fault);
    text_free(&fate);
    return result;
}

bool hunt_mutants(const Hunt *hunt, const bool *excused, Text *fates, Error *error) {
    Digest key = key_of(hunt, "all mutants");
    if (!cache_get(&hunt->machine->cache, &key, screen_all, hunt, fates, error))
        return false;
    ARRAY_OF(Quarry) left = {0};
    for (size_t i = 0; i < fates->length; i++)
        if (fates->data[i] == FATE_UNTRIED || (fates->data[i] == FATE_CORRECT && !excused[i]))
            ARRAY_PUSH(left, (Quarry){hunt, i});
    json_t *results = jobs_run(grade_job, left.items, left.count, hunt->jobs);
    bool ok = true;
    for (size_t i = 0; ok && i < left.count; i++)
        ok = take_result(json_array_get(results, i), &fates->data[left.items[i].index], error);
    json_decref(results);
    free(left.items);
    return ok;
}
