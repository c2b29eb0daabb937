#include "class/evidence.h"

#include <string.h>

#include "intake/companions.h"
#include "intake/hand_in.h"
#include "intake/kinds.h"
#include "score/rescore.h"
#include "system/fields.h"

/* Students read these, so they name nobody. */
#define MAY_BE_THEIRS "a submission that is not yet tied to anyone may be theirs"
#define MAY_BE_THEIR_GROUPS                                                                        \
    "they may be in a group whose work Canvas filed under another member; give Canvas's "          \
    "gradebook as --roster to rule that out, or give --groups"

/* `run` is that of the other answer, or null; the doubt lapses if that earned nothing either. */
static void doubt_zero(json_t *entry, const char *reason, const char *run) {
    json_t *doubt = json_object();
    field_set_text(doubt, "reason", reason);
    field_set_text(doubt, "run", run);
    json_array_append_new(field_array(entry, "zero_doubts"), doubt);
}

static bool is_answer(const json_t *hand_in) {
    return field_equals(hand_in, "claim", "answer") || field_equals(hand_in, "claim", "misnamed") ||
           *field_text(hand_in, "problem");
}

/* What a folder held before it was graded again is older, though nothing has a time. */
static bool is_superseded(const Offer *other, const Offer *best, const char *zone) {
    if (offer_standing(best) < offer_standing(other))
        return false;
    bool is_one_folder =
        field_equals(other->hand_in, "origin", field_text(best->hand_in, "origin")) &&
        strcmp(other->source.id, best->source.id) == 0;
    return (is_one_folder ? offer_order : offer_proven_order)(other, best, zone) < 0;
}

static void weigh_other_answers(json_t *entry, const Offers *offers, const Offer *best,
                                const char *zone) {
    for (size_t i = 0; i < offers->count; i++) {
        const Offer *other = offers->items[i];
        if (other != best && is_answer(other->hand_in) && !is_superseded(other, best, zone) &&
            strcmp(hand_in_content(other->hand_in).hex, hand_in_content(best->hand_in).hex) != 0)
            doubt_zero(entry,
                       "the answer that counts earns nothing, and they handed in another that is "
                       "not known to be older",
                       field_text(other->hand_in, "run"));
    }
    EACH_JSON(note, json_object_get(best->hand_in, "notes"))
        if (field_equals(note, "kind", "set-aside") || field_equals(note, "kind", "unread"))
            doubt_zero(entry,
                       "the file that was graded earns nothing, and another may be the answer",
                       NULL);
}

void evidence_weigh(json_t *entry, const Unmatched *unmatched, size_t seat, const Offer *best) {
    const Seat *own = &unmatched->seats->list.items[seat];
    bool has_answer = offer_standing(best) > STANDING_SKELETON;
    Suspicion suspicion = unmatched_suspicion(unmatched, seat);
    const char *reason = NULL;
    if (suspicion == SUSPICION_MEMBER)
        reason = MAY_BE_THEIR_GROUPS;
    else if (suspicion != SUSPICION_NONE)
        reason = MAY_BE_THEIRS;
    if (!reason && (own->has_passed_over || unmatched->seats->has_untied_passed_over))
        reason = "an answer to this lab that may be theirs came with another lab, and was not "
                 "graded; grade that download with --lab";
    if (reason && (!has_answer || suspicion == SUSPICION_NAMED) && !*field_text(entry, "doubt"))
        field_set_text(entry, "doubt", reason);
    else if (reason)
        doubt_zero(entry, reason, NULL);
    if (best)
        weigh_other_answers(entry, &unmatched->offers[seat], best,
                            unmatched->seats->class->policy.zone);
}

/* Marks for written answers do not show that the code was the right one to grade. */
static bool earned_nothing(const json_t *record) {
    EACH_JSON(part, json_object_get(record, "parts"))
        if (!field_equals(part, "name", RESCORE_WRITTEN_PART) &&
            (field_number(part, "score") > 0 || json_object_get(part, "override")))
            return false;
    return record_has_score(record) && !json_object_get(record, "override");
}

static const char *doubt_about_build(const json_t *record) {
    /* The status no longer tells, once written answers have been marked. */
    const json_t *finding = json_array_get(json_object_get(record, "findings"), 0);
    if (!field_equals(finding, "severity", "error") || *field_text(finding, "part"))
        return NULL;
    if (field_equals(record, "file", TYPED_TEXT))
        return "the text that they typed in does not compile, and may not be meant as a program";
    if (*field_text(record, "changed_file"))
        return "it does not compile with the course's copy of a file that they changed";
    EACH_JSON(name, strstr(field_text(finding, "message"), "never defined")
                        ? json_object_get(record, "unused")
                        : NULL)
        if (json_is_string(name) && companions_may_include(json_string_value(name)))
            return "it lacks a definition, which may be in a file that was not compiled";
    return NULL;
}

void evidence_apply(const Store *store, const json_t *entry, json_t *record) {
    if (!earned_nothing(record))
        return;
    const char *reason = doubt_about_build(record);
    EACH_JSON(doubt, json_object_get(entry, "zero_doubts")) {
        json_t *other =
            *field_text(doubt, "run") ? store_run(store, field_text(doubt, "run")) : NULL;
        if (!reason && !(other && earned_nothing(other)))
            reason = field_text(doubt, "reason");
        json_decref(other);
    }
    if (reason)
        rescore_withhold(record, reason);
}
