/* `grader remove DIR --student ID`: the one command that takes hand-ins out of a results folder. */
#include "class/ledger.h"
#include "cli/results.h"
#include "system/fields.h"

static bool remove_hand_ins(Results *results, const Invocation *invocation, size_t *count,
                            Error *error) {
    const char *student = invocation->options.student;
    const char *lab = invocation->lab ? invocation->lab->id : NULL;
    json_t *ledger = results->class.store.ledger, *entry, *record;
    *count = student ? ledger_remove(ledger, student, lab) : 0;
    if (*count > 0)
        return true;
    if (!results_find(results, invocation, &entry, &record, error))
        return false;
    *count = ledger_remove(ledger, field_text(entry, "student"), lab);
    return *count > 0 ||
           error_set(
               error,
               "nothing was handed in as `%s`; to leave this student out, take them off the roster",
               field_text(entry, "student"));
}

int command_remove(const Invocation *invocation) {
    Results results;
    Error error;
    size_t count = 0;
    int status = STATUS_FINE;
    if (!results_open(&results, invocation, invocation->options.operand, STORE_CHANGE, &error) ||
        !remove_hand_ins(&results, invocation, &count, &error)) {
        status = command_fail(STATUS_BAD_USAGE, &error);
    } else if (!results_publish(&results, &error)) {
        status = command_fail(STATUS_NO_VERDICT, &error);
    } else {
        printf("Hand-ins removed: %zu. Grading their download again brings them back.\n", count);
        results_print_changes(&results);
    }
    results_close(&results);
    return status;
}
