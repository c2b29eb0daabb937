#include "score/stored_par.h"

#include <stdlib.h>
#include <string.h>

#include "score/record.h"
#include "score/roofline.h"
#include "system/encoding.h"
#include "system/fields.h"

/* It digests the files' text, and not programs built from them, so that the result is the same
 * on any processor and with any line ends. */
static void digest_sources(Digest *digest, const char *folder,
                           bool (*is_wanted)(const char *name)) {
    Strings names = {0};
    Error ignored;
    folder_list(folder, &names, &ignored);
    for (size_t i = 0; i < names.count; i++) {
        Path path = path_join(folder, names.items[i]);
        Text bytes = {0};
        if (is_wanted(names.items[i]) && file_read(path.text, SIZE_MAX, &bytes, &ignored)) {
            char *text = encoding_clean(text_string(&bytes), bytes.length);
            digest_add_string(digest, text ? text : "");
            free(text);
        }
        text_free(&bytes);
    }
    strings_free(&names);
}

static bool is_c_source(const char *name) {
    return string_has_any_suffix(name, (const char *[]){".c", ".h", ".inc", NULL});
}

static void digest_tree(Digest *digest, const char *folder) {
    digest_sources(digest, folder, is_c_source);
    Strings names = {0};
    Error ignored;
    folder_list(folder, &names, &ignored);
    for (size_t i = 0; i < names.count; i++)
        if (path_is_folder(path_join(folder, names.items[i]).text))
            digest_tree(digest, path_join(folder, names.items[i]).text);
    strings_free(&names);
}

static Digest harness_digest(const Machine *machine) {
    Digest digest = {0};
    digest_tree(&digest, path_join(machine->layout.root.text, "harness").text);
    return digest;
}

static Digest checks_digest(const Lab *lab) {
    Digest digest = {0};
    digest_sources(&digest, lab->folder.text, lab_file_is_of_checks);
    for (size_t i = 0; i < lab->nvcc_flags.count; i++)
        digest_add_string(&digest, lab->nvcc_flags.items[i]);
    return digest;
}

/* ---- Making it. */

json_t *stored_par_start(const Machine *machine, const Lab *lab) {
    return json_pack("{si ss ss si ss s{}}", "format", LAB_RELEASE_FORMAT, "grader",
                     CUDA_LABS_VERSION, "harness", harness_digest(machine).hex, "toolkit",
                     (int)machine_toolkit(machine), "checks", checks_digest(lab).hex, "par");
}

bool stored_par_add(json_t *release, const Par *par, double measured_seconds, Error *error) {
    Timing timing;
    if (!par_model(par, &timing, error))
        return false;
    json_t *entry = field_object(field_object(release, "par"), judge_timed_key(par->part).text);
    json_object_set_new(entry, "modelled",
                        json_pack("{sf s{sf sf}}", "seconds", timing.seconds, "effort",
                                  "instructions", timing.effort.instructions, "bytes",
                                  timing.effort.bytes));
    json_object_set_new(entry, "roofline", roofline_of_course(par));
    if (measured_seconds > 0)
        json_object_set_new(entry, "measured",
                            json_pack("{sf ss}", "seconds", measured_seconds, "device",
                                      machine_device_name(par->machine)));
    return true;
}

/* ---- Using it. */

/* A shorter par must come from a damaged file, and dividing by it could give infinity. */
static const double LEAST_SECONDS = 1e-9;

static const json_t *entry_of(const Par *par, const char *source) {
    return json_object_get(
        json_object_get(json_object_get(par->lab->release, "par"), judge_timed_key(par->part).text),
        source);
}

static bool read_seconds(const Par *par, const char *source, double *seconds, Error *error) {
    *seconds = field_number(entry_of(par, source), "seconds");
    if (!field_equals(par->lab->release, "checks", checks_digest(par->lab).hex))
        return error_set(error,
                         "the checks of %s have changed since its release, so its par no longer "
                         "holds; get a new copy of the course",
                         par->lab->id);
    return *seconds >= LEAST_SECONDS ||
           error_set(error,
                     "labs/%s/" LAB_RELEASE_FILE " has no par for it; get a new copy of the course",
                     par->lab->id);
}

bool stored_par_modelled(const Par *par, Timing *timing, Error *error) {
    const json_t *effort = json_object_get(entry_of(par, "modelled"), "effort");
    *timing =
        (Timing){.outcome = OUTCOME_PASSED,
                 .effort = {field_number(effort, "instructions"), field_number(effort, "bytes")}};
    return read_seconds(par, "modelled", &timing->seconds, error);
}

json_t *stored_par_roofline(const Par *par) {
    const json_t *points = entry_of(par, "roofline");
    return json_is_object(points) ? json_deep_copy(points) : json_object();
}

const char *stored_par_device(const Par *par) {
    return json_string_value(json_object_get(entry_of(par, "measured"), "device"));
}

bool stored_par_measured(const Par *par, double *seconds, Error *error) {
    return read_seconds(par, "measured", seconds, error);
}

bool stored_par_is_current(const Par *par, Error *why) {
    const json_t *release = par->lab->release;
    unsigned toolkit = machine_toolkit(par->machine);
    if (field_number(release, "toolkit") != toolkit)
        return error_set(why, "par was made with CUDA %g, and this is CUDA %u",
                         field_number(release, "toolkit"), toolkit);
    return field_equals(release, "harness", harness_digest(par->machine).hex) ||
           error_set(why, "par was made by another version of the grader");
}
