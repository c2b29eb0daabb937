/* Recognises common slips in a recorded call. Each fact_ function looks for one kind, such as an
 * input that is never read. If the record shows that slip, it fills in the Fact and gives true.
 * facts.c has the order in which they are tried, and only the first that holds is told.
 *
 * A confident wrong hint is worse than none. So `seen` says only what the run did, and a function
 * gives false wherever a right program could have left the same record. */
#ifndef VGPU_INQUIRY_FACTS_H
#define VGPU_INQUIRY_FACTS_H

#include "vgpu/inquiry/slice.h"

typedef struct {
    Origin place, other;
    unsigned line; /* of the main file, in place of `place`'s own; 0 for none */
    char label[128], other_label[128];
    char seen[400];               /* what happened */
    char help[400];               /* what follows from it */
    bool is_settled;              /* no small edit would mend it, so none need be tried */
    bool is_of_index, is_general; /* as in InquiryResult */
} Fact;

#define HELP_FOR_CARET "in C, `^` flips bits and is no power: a square is `x * x`"

typedef bool (*FactFinder)(const Slice *slice, Fact *fact);

/* The first fact that holds. If none does, the result is zeroed. */
Fact facts_find(const Slice *slice);

/* ---- host_facts.c: of launches and copies. */

bool fact_empty_copy(const Slice *slice, Fact *fact);
bool fact_no_launch(const Slice *slice, Fact *fact);
bool fact_one_pointer(const Slice *slice, Fact *fact);
bool fact_input_not_sent(const Slice *slice, Fact *fact);
bool fact_result_not_fetched(const Slice *slice, Fact *fact);
bool fact_cut_argument(const Slice *slice, Fact *fact);
bool fact_launch_count(const Slice *slice, Fact *fact);
bool fact_short_copy(const Slice *slice, Fact *fact);
bool fact_short_pieces(const Slice *slice, Fact *fact);

/* ---- code_facts.c: of what the kernels' code has and lacks. */

bool fact_assigned_atomic(const Slice *slice, Fact *fact);
bool fact_empty_body(const Slice *slice, Fact *fact);
bool fact_skipped_barrier(const Slice *slice, Fact *fact);
bool fact_private_array(const Slice *slice, Fact *fact);
bool fact_nothing_shared(const Slice *slice, Fact *fact);
bool fact_idle_helper(const Slice *slice, Fact *fact);
bool fact_unused_axis(const Slice *slice, Fact *fact);
bool fact_unused_parameter(const Slice *slice, Fact *fact);
bool fact_no_store(const Slice *slice, Fact *fact);

/* ---- index_facts.c: of which thread used which element. */

bool fact_stray_access(const Slice *slice, Fact *fact);
bool fact_row_stride(const Slice *slice, Fact *fact);
bool fact_block_stride(const Slice *slice, Fact *fact);
bool fact_one_index(const Slice *slice, Fact *fact);
bool fact_too_few_threads(const Slice *slice, Fact *fact);

/* ---- value_facts.c: of what went into the wrong element. */

bool fact_cut_to_integer(const Slice *slice, Fact *fact);
bool fact_narrowed(const Slice *slice, Fact *fact);
bool fact_overflow(const Slice *slice, Fact *fact);
bool fact_caret(const Slice *slice, Fact *fact);
bool fact_leftover(const Slice *slice, Fact *fact);
bool fact_unset_value(const Slice *slice, Fact *fact);
bool fact_never_read(const Slice *slice, Fact *fact);
bool fact_other_elements(const Slice *slice, Fact *fact);
bool fact_unread_elements(const Slice *slice, Fact *fact);

#endif
