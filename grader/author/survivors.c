/* The part of an audit that compares the mutants which survive with the author's list of harmless
 * ones, in harmless.yaml. */
#include <stdlib.h>
#include <string.h>

#include "author/audit.h"
#include "course/yaml_reader.h"
#include "intake/source.h"
#include "system/utf8.h"

typedef struct {
    Audit *audit;
    const Lab *lab;
    const Mutants *mutants;
    Path list;
    unsigned *excused_at; /* for each mutant, its line in the list, or 0 */
} Review;

static void read_excuse(Review *review, YamlReader *reader, const char *function,
                        const yaml_node_t *node) {
    const char *change = reader_string(reader, node);
    for (size_t i = 0; i < review->mutants->all.count; i++) {
        const Mutant *mutant = &review->mutants->all.items[i];
        if (strcmp(mutant->function, function) != 0 || strcmp(mutant->change, change) != 0)
            continue;
        if (mutant_empties_part(mutant))
            reader_fail(reader, node, "a part that does nothing is never harmless");
        if (review->excused_at[i])
            reader_fail(reader, node, "this change is listed twice");
        review->excused_at[i] = reader_line(node);
        return;
    }
    audit_note(&review->audit->mistakes, review->lab, review->list.text, reader_line(node),
               "`%s` has no mutant \"%s\"; correct this entry, or remove it", function, change);
}

static void read_entry(Review *review, YamlReader *reader, const yaml_node_t *node) {
    reader_expect_keys(reader, node, KEYS("in", "changes", "reason"));
    const char *function = reader_string(reader, reader_required(reader, node, "in"));
    const yaml_node_t *changes = reader_required(reader, node, "changes");
    const yaml_node_t *reason = reader_required(reader, node, "reason");
    if (!*reader_string(reader, reason))
        reader_fail(reader, reason, "say why these changes do no harm");
    for (size_t i = 0; i < reader_length(reader, changes); i++)
        read_excuse(review, reader, function, reader_item(reader, changes, i));
}

static bool read_list(Review *review, Error *error) {
    YamlReader reader;
    if (!reader_open(&reader, review->list.text, error))
        return false;
    const yaml_node_t *root = reader_versioned_root(&reader, KEYS("format", "mutants"));
    const yaml_node_t *entries = reader_optional(&reader, root, "mutants");
    for (size_t i = 0; i < reader_length(&reader, entries); i++)
        read_entry(review, &reader, reader_item(&reader, entries, i));
    return reader_close(&reader, error);
}

static void note_survivor(Review *review, const Mutant *mutant, const SourceFile *solution) {
    Strings *notes = &review->audit->weaknesses;
    audit_note(notes, review->lab, review->lab->solution.text, mutant->line,
               "a mutant of %s gets full marks: %s", mutant->function, mutant->change);
    char *line = source_line(solution, mutant->line);
    Text message = {0};
    text_format(&message, "%s\n%4u | ", ARRAY_LAST(*notes), mutant->line);
    utf8_append_inert(&message, line);
    free(line);
    free(ARRAY_LAST(*notes));
    ARRAY_LAST(*notes) = text_take(&message);
}

static void note_status(Review *review, size_t index, MutantStatus status,
                        const SourceFile *solution) {
    Audit *audit = review->audit;
    const Mutant *mutant = &review->mutants->all.items[index];
    unsigned excused_at = review->excused_at[index];
    bool passed = status == MUTANT_CORRECT || status == MUTANT_SURVIVED;
    audit->caught += status == MUTANT_CAUGHT;
    audit->harmless += passed && excused_at;
    audit->survived += passed && !excused_at;
    if (passed && !excused_at)
        note_survivor(review, mutant, solution);
    else if (!passed && excused_at)
        audit_note(&audit->mistakes, review->lab, review->list.text, excused_at,
                   "this mutant of %s does not pass, so it is not harmless: %s", mutant->function,
                   mutant->change);
}

static bool review_mutants(Review *review, const MutationRun *run, const SourceFile *solution,
                           Error *error) {
    if (path_exists(review->list.text) && !read_list(review, error)) {
        Text message = {0};
        utf8_append_inert(&message, lab_shown(review->lab, error->message));
        strings_take(&review->audit->mistakes, text_take(&message));
        return true;
    }
    size_t count = run->mutants->all.count;
    bool *excused = alloc_zeroed(count + 1, sizeof *excused);
    for (size_t i = 0; i < count; i++)
        excused[i] = review->excused_at[i] != 0;
    Text statuses = {0};
    bool ok = mutation_run(run, excused, &statuses, error);
    for (size_t i = 0; ok && i < count; i++)
        note_status(review, i, (MutantStatus)statuses.data[i], solution);
    text_free(&statuses);
    free(excused);
    return ok;
}

bool audit_mutants(Audit *audit, const Machine *machine, const Lab *lab, const Checks *checks,
                   size_t jobs, Error *error) {
    Source solution;
    if (!source_load(&solution, lab->solution.text, "solution.cu", error))
        return false;
    Machine without_gpu = *machine;
    without_gpu.backend = BACKEND_VIRTUAL;
    Mutants mutants = mutants_of(solution.files.items[0].text, lab, checks->definition);
    Review review = {audit, lab, &mutants,
                     path_join(path_parent(lab->solution.text).text, "harmless.yaml"),
                     alloc_zeroed(mutants.all.count + 1, sizeof(unsigned))};
    bool ok = review_mutants(&review, &(MutationRun){&without_gpu, lab, checks, &mutants, jobs},
                             &solution.files.items[0], error);
    free(review.excused_at);
    mutants_free(&mutants);
    source_free(&solution);
    return ok;
}
