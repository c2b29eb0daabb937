/* A lab can have hundreds of mutants, and a build takes seconds, so there are two stages.
 *
 * Screening builds all the mutants into one program, each behind a switch (mutant schemata). A copy
 * of that program with its switch set is then judged for correctness alone. Most mutants are caught
 * here.
 *
 * A mutant that passes may still be caught by the unoptimised code or by the clock, so it is then
 * built alone, and graded as a student's file is. So is one that screening could not try. */
#include "author/mutation_run.h"

#include <stdlib.h>
#include <string.h>

#include "build/program.h"
#include "score/grade.h"
#include "score/part.h"
#include "score/points.h"
#include "system/jobs.h"
#include "system/utf8.h"

/* A mutant is taken to loop for ever once it has run this many times the steps of the solution's
 * longest case, and the margin besides. */
enum {
    RUNAWAY_FACTOR = 4,
    RUNAWAY_MARGIN = 500000
};

typedef struct {
    const MutationRun *run;
    Source source;
    Build build;
} MutantBuild;

/* Takes over `text`. Free the result whatever its status. */
static void mutant_build_build(MutantBuild *built, const MutationRun *run, char *text,
                               bool as_graded) {
    *built = (MutantBuild){.run = run};
    source_add(&built->source, &(Text){text, strlen(text)}, "solution.cu", SOURCE_PATH);
    free(text);
    BuildRequest request =
        build_request_to_grade(run->machine, run->lab, run->checks, &built->source);
    request.with_unoptimised = as_graded;
    build_run(&built->build, run->machine, &request);
}

static void mutant_build_free(MutantBuild *built) {
    build_free(&built->build);
    source_free(&built->source);
}

static bool reaches(const MutationRun *run, size_t mutant, size_t part) {
    return strings_contain(&run->mutants->all.items[mutant].parts,
                           run->lab->parts.items[part].name);
}

static Digest key_of(const MutationRun *run, const char *purpose) {
    Digest key = run->checks->identity;
    digest_add_string(&key, run->lab->version.hex);
    digest_add_string(&key, purpose);
    for (size_t i = 0; i < run->lab->parts.count; i++)
        part_digest_shares(&run->lab->parts.items[i], &key);
    return key;
}

/* ---- Jobs, which give {"status"} or {"fault"}. */

static json_t *job_result(MutantStatus status, const Error *fault) {
    return *fault->message ? json_pack("{so}", "fault", utf8_json(fault->message))
                           : json_pack("{si}", "status", status);
}

static bool take_result(const json_t *result, char *status, Error *error) {
    if (json_is_string(result)) /* the job died */
        return error_set(error, "%s", json_string_value(result));
    *status = (char)field_number(result, "status");
    return *status || error_set(error, "%s", field_text(result, "fault"));
}

/* ---- Screening. */

typedef struct {
    const MutationRun *run;
    const char *folder; /* of the build that has them all */
    Text program, resources;
    json_t *baselines; /* for each part, how it does with the switch off */
} Screen;

static Verdict screen_part(const MutationRun *run, const char *folder, size_t part,
                           uint64_t step_limit) {
    Program program = {.machine = run->machine, .folder = folder};
    JudgeSubmission submission = {
        .optimised = program_for_judge(&program), .step_limit = step_limit, .is_mutant = true};
    return judge_part(&run->checks->definition->parts[part], &submission,
                      points_habits_asked(&run->lab->parts.items[part]), GRADE_DEFAULT_SEED);
}

static MutantStatus status_of(const Verdict *verdict, const Part *part) {
    if (verdict->outcome == OUTCOME_PASSED && verdict->habits_kept == points_habits_asked(part))
        return MUTANT_CORRECT;
    bool has_verdict = verdict->outcome == OUTCOME_PASSED || verdict->outcome == OUTCOME_FAILED;
    return has_verdict ? MUTANT_CAUGHT : MUTANT_UNTRIED;
}

/* Judges a part with the switch off, to find its limit on steps. The switch costs registers and
 * hinders the optimiser, which may make even the solution break a rule. The limit is then 0, and
 * that part's mutants are each built alone. */
static json_t *baseline_job(const void *context, size_t part) {
    const Screen *screen = context;
    Verdict verdict = screen_part(screen->run, screen->folder, part, 0);
    bool is_sound = status_of(&verdict, &screen->run->lab->parts.items[part]) == MUTANT_CORRECT;
    uint64_t limit = is_sound ? RUNAWAY_FACTOR * verdict.most_steps + RUNAWAY_MARGIN : 0;
    verdict_free(&verdict);
    return json_pack("{sI}", "step_limit", (json_int_t)limit);
}

static json_t *screen_job(const void *context, size_t index) {
    const Screen *screen = context;
    const MutationRun *run = screen->run;
    Text program = screen->program; /* this process's own copy */
    mutants_choose(&program, index);
    Path folder;
    Error fault = {0};
    if (!sandbox_make_folder(&run->machine->sandbox, &folder, &fault) ||
        !file_put(path_join(folder.text, BUILD_VIRTUAL_PROGRAM).text, program.data, program.length,
                  &fault) ||
        !file_put(path_join(folder.text, BUILD_RESOURCES).text, text_string(&screen->resources),
                  screen->resources.length, &fault))
        return job_result(MUTANT_UNTRIED, &fault);
    MutantStatus status = MUTANT_CORRECT;
    for (size_t part = 0; part < run->lab->parts.count && status != MUTANT_CAUGHT; part++) {
        if (!reaches(run, index, part))
            continue;
        double limit = field_number(json_array_get(screen->baselines, part), "step_limit");
        Verdict verdict = {.outcome = OUTCOME_UNSUPPORTED};
        if (limit > 0)
            verdict = screen_part(run, folder.text, part, (uint64_t)limit);
        MutantStatus here = status_of(&verdict, &run->lab->parts.items[part]);
        if (here != MUTANT_CORRECT)
            status = here;
        verdict_free(&verdict);
    }
    folder_remove(folder.text);
    return job_result(status, &(Error){0});
}

static bool screen_built(Screen *screen, Text *statuses, Error *error) {
    const MutationRun *run = screen->run;
    if (!file_read(path_join(screen->folder, BUILD_VIRTUAL_PROGRAM).text, SIZE_MAX,
                   &screen->program, error) ||
        !file_read(path_join(screen->folder, BUILD_RESOURCES).text, SIZE_MAX, &screen->resources,
                   error))
        return false;
    screen->baselines = jobs_run(baseline_job, screen, run->lab->parts.count, run->jobs);
    json_t *results = jobs_run(screen_job, screen, statuses->length, run->jobs);
    bool ok = true;
    for (size_t i = 0; ok && i < statuses->length; i++)
        ok = take_result(json_array_get(results, i), &statuses->data[i], error);
    json_decref(results);
    json_decref(screen->baselines);
    return ok;
}

/* If they do not build together, they all stay untried. */
static bool screen_all(const void *context, Text *statuses, Error *error) {
    const MutationRun *run = context;
    while (statuses->length < run->mutants->all.count)
        text_format(statuses, "%c", MUTANT_UNTRIED);
    MutantBuild all;
    mutant_build_build(&all, run, mutants_source_of_all(run->mutants), false);
    Screen screen = {run, all.build.folder.text};
    *error = all.build.fault;
    bool ok = all.build.status == BUILD_OK ? screen_built(&screen, statuses, error)
                                           : all.build.status != BUILD_FAULT;
    text_free(&screen.program);
    text_free(&screen.resources);
    mutant_build_free(&all);
    return ok;
}

/* ---- Grading one for real: with unoptimised code too, and against the clock. */

typedef struct {
    const MutationRun *run;
    size_t index;
} MutantJob;

static MutantStatus grade_part(const MutantBuild *built, size_t index, Error *fault) {
    const MutationRun *run = built->run;
    Grading grading = {run->machine, GRADE_DEFAULT_SEED, 1, .is_course_file = true};
    json_t *result = part_grade(&grading, &built->build, run->lab, index);
    const json_t *part = json_object_get(result, "part");
    if (json_is_true(json_object_get(result, "fault")))
        SET_FIELD(fault->message, "%s", field_text(part, "reason"));
    MutantStatus status = MUTANT_SURVIVED;
    if (!record_has_score(part))
        status = MUTANT_INVALID;
    else if (field_number(part, "score") < field_number(part, "max_score"))
        status = MUTANT_CAUGHT;
    json_decref(result);
    return status;
}

static bool grade_one(const void *context, Text *result, Error *fault) {
    const MutantJob *job = context;
    const MutationRun *run = job->run;
    MutantBuild built;
    mutant_build_build(&built, run, mutants_source_of_one(run->mutants, job->index), true);
    if (built.build.status == BUILD_FAULT)
        *fault = built.build.fault;
    MutantStatus status = built.build.status == BUILD_OK ? MUTANT_SURVIVED : MUTANT_INVALID;
    for (size_t part = 0; part < run->lab->parts.count && status == MUTANT_SURVIVED; part++)
        if (reaches(run, job->index, part))
            status = grade_part(&built, part, fault);
    mutant_build_free(&built);
    text_format(result, "%c", status);
    return !*fault->message;
}

static json_t *grade_job(const void *context, size_t index) {
    const MutantJob *job = (const MutantJob *)context + index;
    Digest key = key_of(job->run, "one mutant");
    digest_add(&key, (const char *)&job->index, sizeof job->index);
    Text status = {0};
    Error fault = {0};
    cache_get(&job->run->machine->cache, &key, grade_one, job, &status, &fault);
    json_t *result = job_result((MutantStatus)*text_string(&status), &fault);
    text_free(&status);
    return result;
}

bool mutation_run(const MutationRun *run, const bool *excused, Text *statuses, Error *error) {
    Digest key = key_of(run, "all mutants");
    if (!cache_get(&run->machine->cache, &key, screen_all, run, statuses, error))
        return false;
    ARRAY_OF(MutantJob) left = {0};
    for (size_t i = 0; i < statuses->length; i++)
        if (statuses->data[i] == MUTANT_UNTRIED ||
            (statuses->data[i] == MUTANT_CORRECT && !excused[i]))
            ARRAY_PUSH(left, (MutantJob){run, i});
    json_t *results = jobs_run(grade_job, left.items, left.count, run->jobs);
    bool ok = true;
    for (size_t i = 0; ok && i < left.count; i++)
        ok = take_result(json_array_get(results, i), &statuses->data[left.items[i].index], error);
    json_decref(results);
    free(left.items);
    return ok;
}
