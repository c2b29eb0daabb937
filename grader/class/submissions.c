#include "class/submissions.h"

#include <string.h>

#include "intake/attempts.h"
#include "intake/hand_in.h"
#include "system/fields.h"
#include "system/moment.h"

SubmissionRank submission_rank(const Submission *submission) {
    if (!submission || hand_in_is_empty(submission->hand_in))
        return RANK_NOTHING;
    if (field_equals(submission->hand_in, "claim", "skeleton") &&
        !*field_text(submission->hand_in, "problem"))
        return RANK_SKELETON;
    return field_is_true(submission->hand_in, "incidental") ? RANK_INCIDENTAL : RANK_FULL;
}

static int order_of(double a, double b) {
    return (a > b) - (a < b);
}

static int order_in_time(const char *a, const char *b, const char *zone) {
    Moment first, second;
    Error ignored;
    if (!*a || !*b || strcmp(a, b) == 0 || !moment_parse_in(a, zone, &first, &ignored) ||
        !moment_parse_in(b, zone, &second, &ignored))
        return 0;
    return order_of((double)moment_first(&first, zone), (double)moment_first(&second, zone));
}

static int order_of_grading(const Submission *a, const Submission *b) {
    return order_of(field_number(a->hand_in, "sequence"), field_number(b->hand_in, "sequence"));
}

int submission_proven_order(const Submission *a, const Submission *b, const char *zone) {
    double upload = field_number(a->hand_in, "upload"), other = field_number(b->hand_in, "upload");
    int order = order_in_time(a->time, b->time, zone);
    if (order == 0)
        order = order_in_time(field_text(a->hand_in, "time"), field_text(b->hand_in, "time"), zone);
    if (order == 0 && upload > 0 && other > 0)
        order = order_of(upload, other);
    return order;
}

int submission_order(const Submission *a, const Submission *b, const char *zone) {
    int order = submission_proven_order(a, b, zone);
    return order ? order : order_of_grading(a, b);
}

const Submission *submissions_best(const Submissions *submissions, const char *zone) {
    const Submission *best = NULL;
    for (size_t i = 0; i < submissions->count; i++) {
        const Submission *submission = submissions->items[i];
        int order = best ? order_of(submission_rank(submission), submission_rank(best)) : 1;
        if (order == 0)
            order = submission_order(submission, best, zone);
        /* Canvas may have given the same hand-in with and without its name. Feedback can only be
         * sent back to the named one. */
        if (order > 0 || (order == 0 && !identity_is_anonymous(&submission->source)))
            best = submission;
    }
    return best;
}

bool submissions_are_namesakes(const Submission *a, const Submission *b) {
    return (a->by_name || b->by_name) && !a->is_settled && !b->is_settled &&
           a->submitter.person == b->submitter.person &&
           strcmp(a->submitter.layout, b->submitter.layout) == 0 &&
           strcmp(a->submitter.layout, LAYOUT_PLAIN) != 0 &&
           strcmp(a->submitter.id, b->submitter.id) != 0;
}
