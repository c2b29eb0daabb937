/* `grader release`: the students' copy of a course, with par in place of the solutions. */
#include <stdlib.h>
#include <string.h>

#include "author/leaks.h"
#include "cli/commands.h"
#include "report/terminal.h"
#include "score/remembered.h"
#include "score/solution_work.h"
#include "score/stored_par.h"
#include "study/terms.h"
#include "system/jobs.h"
#include "system/utf8.h"

typedef struct {
    const Invocation *invocation;
    Policy policy;        /* as the students get it */
    bool has_same_timing; /* the instructor's own course file asks for the same kind of time */
    ARRAY_OF(const Lab *) labs;
    Machine machine;
    Bundle bundle;
} Release;

/* ---- What is asked for. */

static bool choose_labs(Release *release, Error *error) {
    const Course *course = &release->invocation->course;
    const Strings *ids = &release->invocation->options.operands;
    LabPolicy *labs = release->policy.labs.items;
    for (size_t i = 0; i < course->labs.count; i++)
        labs[i].offered &= ids->count == 0;
    for (size_t i = 0; i < ids->count; i++) {
        const Lab *lab = course_find(course, ids->items[i], error);
        if (!lab)
            return false;
        labs[lab - course->labs.items].offered = true;
    }
    for (size_t i = 0; i < course->labs.count; i++) {
        if (labs[i].offered && !lab_needs_solution(labs[i].lab, "take par from", error))
            return false;
        if (labs[i].offered)
            ARRAY_PUSH(release->labs, labs[i].lab);
    }
    return true;
}

static bool choose_timing(Release *release, Error *error) {
    const char *asked = release->invocation->options.timing;
    Backend own = release->policy.backend;
    Backend wanted = own == BACKEND_GPU ? BACKEND_GPU : BACKEND_VIRTUAL;
    if (asked)
        wanted = policy_backend_for(asked);
    release->policy.backend = wanted;
    release->has_same_timing = own == wanted;
    return wanted != BACKEND_AUTO ||
           error_set(error, "--timing is `modelled` or `measured`, not `%s`", asked);
}

static bool read_request(Release *release, Error *error) {
    const Invocation *invocation = release->invocation;
    const char *file = invocation->options.files.course_file, *out = invocation->options.out;
    if (!out)
        return error_set(error, "usage: grader release [LAB...] --out PATH");
    bool is_loaded =
        file ? policy_load(&release->policy, file, &invocation->course, error)
             : terms_load(&release->policy, &invocation->layout, &invocation->course, NULL, error);
    return is_loaded && choose_labs(release, error) && choose_timing(release, error) &&
           bundle_can_go_to(out, error);
}

static bool open_machine(Release *release, Error *error) {
    Policy *policy = &release->policy;
    Machine *machine = &release->machine;
    bool is_measured = policy->backend == BACKEND_GPU;
    if (!machine_open(machine, &release->invocation->layout,
                      is_measured ? BACKEND_AUTO : BACKEND_VIRTUAL, NULL, error))
        return false;
    if (machine->backend != policy->backend)
        return error_set(error, "measured time needs a GPU to measure par on, and `grader doctor` "
                                "finds none here; release on one, or add --timing modelled");
    if (policy->toolkit && policy->toolkit != machine_toolkit(machine))
        return error_set(error, "the course file asks for CUDA %u, but found %s", policy->toolkit,
                         machine->toolchain);
    policy->toolkit = machine_toolkit(machine);
    return true;
}

/* ---- The labs. */

/* Job 2 i is lab i's skeleton, and job 2 i + 1 its solution. */
static json_t *file_job(const void *context, size_t index) {
    const Release *release = context;
    const Lab *lab = release->labs.items[index / 2];
    return grade_course_file(&(Grading){&release->machine, GRADE_DEFAULT_SEED, 1}, lab,
                             index % 2 ? lab->solution.text : lab->skeleton.text);
}

/* `entry` is the part's in the solution's record. */
static bool add_pars(json_t *stored, Par par, const Part *part, const json_t *entry, Error *error) {
    const json_t *timing = json_object_get(entry, "timing");
    LabPart one = *par.part;
    par.part = &one;
    bool ok = true;
    for (size_t i = 0; ok && i < part_count_curves(part); i++) {
        const json_t *timed = timing;
        if (part->timed_cases.count > 0) {
            one.timed = one.timed_cases[i];
            timed = json_array_get(json_object_get(timing, "cases"), i);
        }
        ok = stored_par_add(
            stored, &par,
            par.machine->backend == BACKEND_GPU ? field_number(timed, "par_seconds") : 0, error);
    }
    return ok;
}

static bool add_lab(Release *release, const Lab *lab, const json_t *solved, Error *error) {
    const Machine *machine = &release->machine;
    json_t *stored = stored_par_start(machine, lab);
    Checks checks;
    bool ok = checks_load(&checks, machine, lab, error);
    for (size_t i = 0; ok && i < lab->parts.count; i++) {
        Par par = {machine, &checks, lab, &checks.definition->parts[i]};
        ok = add_pars(stored, par, &lab->parts.items[i],
                      json_array_get(json_object_get(solved, "parts"), i), error) &&
             solution_work_release(stored, &par, error);
    }
    ok = ok && bundle_add_lab(&release->bundle, &machine->layout, lab, stored, error);
    checks_free(&checks);
    json_decref(stored);
    return ok;
}

static int add_labs(Release *release) {
    json_t *results =
        jobs_run(file_job, release, 2 * release->labs.count, release->invocation->options.jobs);
    int status = STATUS_FINE;
    for (size_t i = 0; status == STATUS_FINE && i < 2 * release->labs.count; i++) {
        const Lab *lab = release->labs.items[i / 2];
        json_t *record = grade_from_job(&(Grading){&release->machine, GRADE_DEFAULT_SEED, 1}, lab,
                                        json_array_get(results, i));
        bool is_solution = i % 2;
        Error error;
        status = verify_score(record, is_solution);
        if (status == STATUS_FINE && is_solution && !add_lab(release, lab, record, &error))
            status = command_fail(STATUS_NO_VERDICT, &error);
        json_decref(record);
    }
    json_decref(results);
    return status;
}

/* ---- Handing it over. */

static void report(const Release *release) {
    const Machine *machine = &release->machine;
    Text text = {0};
    size_t stock = 0;
    text_format(&text, "Wrote ");
    utf8_append_inert(&text, release->invocation->options.out);
    text_format(&text, ", with no solutions. Its labs are:\n");
    for (size_t i = 0; i < release->labs.count; i++) {
        const Lab *lab = release->labs.items[i];
        text_format(&text, "    ");
        utf8_append_inert(&text, lab->id);
        text_format(&text, "\n");
        stock +=
            path_exists(path_format("%s/solutions/%s", machine->layout.root.text, lab->id).text);
    }
    text_format(&text, "Par is %s on the %s, with %s.\n", machine_time_source(machine),
                machine_device_name(machine), machine->toolchain);
    if (!release->has_same_timing)
        text_format(&text,
                    "note: to grade as your students do, use a course file with "
                    "`timing: {source: %s}`\n",
                    machine_time_source(machine));
    if (stock > 0)
        text_format(&text,
                    "warning: the solutions to the stock labs are public, and come with every copy "
                    "of the grader; this release has %zu of those labs\n",
                    stock);
    terminal_finish(stdout, &text);
}

static int make(Release *release) {
    const Options *options = &release->invocation->options;
    Error error;
    if (!read_request(release, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    if (!open_machine(release, &error) ||
        !bundle_add_terms(&release->bundle, &release->machine.layout, &release->policy, &error))
        return command_fail(STATUS_NO_VERDICT, &error);
    int status = add_labs(release);
    if (status != STATUS_FINE)
        return status;
    for (size_t i = 0; !options->anyway && i < release->labs.count; i++)
        if (!leaks_are_absent(&release->bundle, release->labs.items[i], &error))
            return command_fail(STATUS_WRONG, &error);
    if (!bundle_write(&release->bundle, options->out, &error))
        return command_fail(STATUS_BAD_USAGE, &error);
    report(release);
    return STATUS_FINE;
}

int command_release(const Invocation *invocation) {
    Release release = {.invocation = invocation};
    int status = make(&release);
    bundle_free(&release.bundle);
    machine_close(&release.machine);
    free(release.labs.items);
    policy_free(&release.policy);
    return status;
}
