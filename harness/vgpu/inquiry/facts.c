#include "vgpu/inquiry/facts.h"

/* Which failures a fact can explain. */
enum {
    WRONG_VALUE = 1,
    RACE = 2,
    OTHER = 4, /* such as a fault, after which the rest of the call is not known */
};

/* A cause goes before its effects: an input that is not sent is not read either. */
static const struct {
    FactFinder find;
    unsigned explains;
} finders[] = {
    {fact_empty_body, WRONG_VALUE | RACE | OTHER},
    {fact_assigned_atomic, WRONG_VALUE | RACE},
    {fact_skipped_barrier, WRONG_VALUE | RACE},
    {fact_empty_copy, WRONG_VALUE},
    {fact_no_launch, WRONG_VALUE},
    {fact_one_pointer, WRONG_VALUE | RACE},
    {fact_private_array, WRONG_VALUE | RACE | OTHER},
    {fact_stray_access, OTHER},
    {fact_cut_argument, WRONG_VALUE},
    {fact_idle_helper, WRONG_VALUE},
    {fact_input_not_sent, WRONG_VALUE},
    {fact_result_not_fetched, WRONG_VALUE},
    {fact_unused_axis, WRONG_VALUE | RACE},
    {fact_nothing_shared, WRONG_VALUE},
    {fact_row_stride, WRONG_VALUE | RACE},
    {fact_block_stride, WRONG_VALUE | RACE},
    {fact_one_index, WRONG_VALUE | RACE},
    {fact_no_store, WRONG_VALUE},
    {fact_short_copy, WRONG_VALUE},
    {fact_short_pieces, WRONG_VALUE},
    {fact_too_few_threads, WRONG_VALUE},
    {fact_leftover, WRONG_VALUE},
    {fact_cut_to_integer, WRONG_VALUE},
    {fact_narrowed, WRONG_VALUE},
    {fact_overflow, WRONG_VALUE},
    {fact_caret, WRONG_VALUE},
    {fact_unset_value, WRONG_VALUE},
    {fact_never_read, WRONG_VALUE},
    {fact_unused_parameter, WRONG_VALUE},
    {fact_launch_count, WRONG_VALUE},
    {fact_other_elements, WRONG_VALUE},
    {fact_unread_elements, WRONG_VALUE},
};

Fact facts_find(const Slice *slice) {
    unsigned failure = OTHER;
    if (slice->record->has_unseen_work)
        return (Fact){0};
    if (record_is_of_race(slice->record))
        failure = RACE;
    else if (slice->record->request->inquiry.symptom == FINDING_WRONG_OUTPUT && slice->output)
        failure = WRONG_VALUE;
    for (size_t i = 0; i < COUNT_OF(finders); i++) {
        Fact fact = {0};
        if ((finders[i].explains & failure) && finders[i].find(slice, &fact))
            return fact;
    }
    return (Fact){0};
}
