/* Each candidate gets a claim, and those with the strongest are the rivals. Identical copies
 * count once. If several rivals remain, one wins only if it outranks every other. Otherwise the
 * choice has a problem, and a person must make it. */
#include "intake/choice.h"

#include <stdlib.h>
#include <string.h>

#include "intake/identify.h"
#include "system/fields.h"
#include "system/utf8.h"

static Claim claim_of(const Candidate *candidate, const Lab *lab, const Digest *skeleton) {
    if (strcmp(candidate->content.hex, skeleton->hex) == 0)
        return CLAIM_SKELETON;
    bool is_cuda = candidate->item->kind == KIND_CUDA;
    bool is_likeliest = candidate->likeliest == lab;
    /* In a file that seems to be for another lab, a function with a part's name may be a mere
     * helper, so it must have a part's return type too. */
    bool has_parts = identify_parts(lab, candidate->code, !is_likeliest) != 0;
    if (!has_parts) {
        bool fits_no_other_lab = is_likeliest || !candidate->likeliest;
        return is_cuda && fits_no_other_lab ? CLAIM_UNKNOWN : CLAIM_NONE;
    }
    if (!is_likeliest && candidate->named && candidate->named == candidate->likeliest)
        return CLAIM_LEFTOVER;
    return is_cuda ? CLAIM_ANSWER : CLAIM_MISNAMED;
}

static bool has_exact_name(const Candidate *candidate, const Lab *lab) {
    const char *name = path_name(candidate->item->own_name);
    char *stem = utf8_squash(path_format("%.*s", (int)strcspn(name, "."), name).text);
    char *id = utf8_squash(lab->id);
    bool same = strcmp(stem, id) == 0;
    free(stem);
    free(id);
    return same;
}

static bool includes(const Candidate *outer, const Candidate *inner) {
    for (size_t i = 1; i < outer->files.count; i++)
        if (outer->files.items[i] == inner->item)
            return true;
    return false;
}

/* Whether `winner` is plainly the one that the student meant. */
static bool outranks(const Candidate *winner, const Candidate *loser, const Lab *lab) {
    PartSet only_in_loser =
        identify_parts(lab, loser->code, false) & ~identify_parts(lab, winner->code, false);
    if (only_in_loser != 0)
        return false;
    if (has_exact_name(loser, lab) && loser->item->upload == winner->item->upload)
        return false;
    bool has_better_name = has_exact_name(winner, lab) && loser->named != lab;
    bool is_later_upload = winner->item->upload > loser->item->upload &&
                           strcmp(winner->item->own_name, loser->item->own_name) == 0;
    return includes(winner, loser) || has_better_name || is_later_upload;
}

static bool is_sole_winner(const Choice *choice, const Candidate *winner, const Lab *lab) {
    for (size_t i = 0; i < choice->rivals.count; i++)
        if (choice->rivals.items[i] != winner && !outranks(winner, choice->rivals.items[i], lab))
            return false;
    return true;
}

static void pick_winner(Choice *choice, const Lab *lab) {
    const Candidate *winner = NULL;
    for (size_t i = 0; i < choice->rivals.count; i++) {
        const Candidate *rival = choice->rivals.items[i];
        if (is_sole_winner(choice, rival, lab) && (!winner || has_exact_name(rival, lab)))
            winner = rival;
    }
    if (!winner)
        return;
    for (size_t i = 0; i < choice->rivals.count; i++) {
        const Candidate *rival = choice->rivals.items[i];
        if (rival != winner && !includes(winner, rival) && !includes(rival, winner))
            json_array_append_new(choice->set_aside, utf8_json(rival->item->name));
    }
    choice->rivals.items[0] = winner;
    choice->rivals.count = 1;
}

/* Copies count once, under the best name. */
static void add_rival(Choice *choice, const Candidate *candidate, const Lab *lab) {
    for (size_t i = 0; i < choice->rivals.count; i++) {
        const Candidate **other = &choice->rivals.items[i];
        if (strcmp((*other)->content.hex, candidate->content.hex) != 0)
            continue;
        if (candidate->item->upload > (*other)->item->upload ||
            (candidate->named == lab && !has_exact_name(*other, lab)))
            *other = candidate;
        return;
    }
    ARRAY_PUSH(choice->rivals, candidate);
}

static bool is_part_of_an_answer(const Candidates *candidates, const Claim *claims,
                                 const Candidate *candidate) {
    for (size_t i = 0; i < candidates->list.count; i++)
        if (claims[i] == CLAIM_ANSWER && includes(&candidates->list.items[i], candidate))
            return true;
    return false;
}

static void gather(Choice *choice, const Candidates *candidates, const Lab *lab,
                   const Digest *skeleton) {
    Claim *claims = alloc_zeroed(candidates->list.count + 1, sizeof *claims);
    for (size_t i = 0; i < candidates->list.count; i++) {
        claims[i] = claim_of(&candidates->list.items[i], lab, skeleton);
        choice->claim = MAX_OF(choice->claim, claims[i]);
    }
    /* Among files that have none of the lab's parts, one that is named for the lab is the answer.
     */
    bool is_named = false;
    for (size_t i = 0; i < candidates->list.count; i++)
        is_named |= claims[i] == CLAIM_UNKNOWN && candidates->list.items[i].named == lab;
    for (size_t i = 0; i < candidates->list.count && choice->claim != CLAIM_NONE; i++) {
        const Candidate *candidate = &candidates->list.items[i];
        if (claims[i] == choice->claim &&
            (claims[i] != CLAIM_UNKNOWN || !is_named || candidate->named == lab))
            add_rival(choice, candidate, lab);
        else if (claims[i] == CLAIM_MISNAMED && candidate->named == lab &&
                 !is_part_of_an_answer(candidates, claims, candidate))
            json_array_append_new(choice->set_aside, utf8_json(candidate->item->name));
    }
    if (choice->claim == CLAIM_UNKNOWN && is_named)
        choice->claim = CLAIM_ANSWER; /* by its name alone */
    free(claims);
}

static void explain_rivals(Choice *choice) {
    json_t *names = json_array();
    for (size_t i = 0; i < choice->rivals.count; i++)
        json_array_append_new(names, utf8_json(choice->rivals.items[i]->item->name));
    char *list = fields_join(names);
    SET_FIELD(choice->problem.message, "%zu files could be the answer: %s", choice->rivals.count,
              list);
    free(list);
    json_decref(names);
}

/* Whether it is a notebook, a web page or an editor's backup with a part's code in it. A copy of
 * the handout has such code too, and does not count. */
static bool hides_answer(const Item *item, const Lab *lab) {
    if (!item->text || item->kind != KIND_OTHER || !strstr(item->text, "__global__") ||
        kind_is_handed_out(item->name) ||
        string_has_suffix(item->name, path_format("%s.md", lab->id).text))
        return false;
    for (size_t i = 0; i < lab->parts.count; i++)
        if (strstr(item->text, lab->parts.items[i].name))
            return true;
    return false;
}

/* If no answer was found, any file that could not be read or may contain one needs a person. */
static void look_for_hidden(Choice *choice, const Items *items, const Lab *lab) {
    for (size_t i = 0; i < items->count && !*choice->problem.message; i++) {
        const Item *item = &items->items[i];
        if (item->problem && item->kind != KIND_DOCUMENT)
            SET_FIELD(choice->problem.message, "%s", item->problem);
        else if (hides_answer(item, lab))
            SET_FIELD(choice->problem.message, "%s may hold the answer, but is not a source file",
                      item->name);
    }
}

Choice choice_make(const Items *items, const Candidates *candidates, const Lab *lab,
                   const Digest *skeleton) {
    Choice choice = {.set_aside = json_array()};
    if (candidates->too_many) {
        SET_FIELD(choice.problem.message, "there are more than %d source files", CANDIDATES_MOST);
        return choice;
    }
    gather(&choice, candidates, lab, skeleton);
    if (choice.rivals.count > 1)
        pick_winner(&choice, lab);
    if (choice.rivals.count > 1)
        explain_rivals(&choice);
    else if (choice.rivals.count == 1 && choice.claim == CLAIM_UNKNOWN &&
             choice.rivals.items[0]->is_foreign)
        SET_FIELD(choice.problem.message, "%s is named for a lab that this course lacks",
                  choice.rivals.items[0]->item->name);
    else if (choice.rivals.count == 1)
        choice.problem = choice.rivals.items[0]->doubt;
    if (choice.claim < CLAIM_MISNAMED)
        look_for_hidden(&choice, items, lab);
    return choice;
}

void choice_free(Choice *choice) {
    free(choice->rivals.items);
    json_decref(choice->set_aside);
}
