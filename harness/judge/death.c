#include "judge/death.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum {
    SIGNAL_EXIT_BASE = 128
};

static int signal_of(int wait_status) {
    if (WIFSIGNALED(wait_status))
        return WTERMSIG(wait_status);
    int number = WEXITSTATUS(wait_status) - SIGNAL_EXIT_BASE;
    return number > 0 && number <= SIGSYS ? number : 0;
}

static bool is_explained(const LabCall *call) {
    static const FindingKind fatal[] = {FINDING_CRASH,       FINDING_TIMEOUT,
                                        FINDING_RUNAWAY,     FINDING_DEVICE_POINTER,
                                        FINDING_UNSUPPORTED, FINDING_USE_AFTER_FREE};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (findings_of_kind(&call->findings, fatal[i]))
            return true;
    return false;
}

static bool explain_status(LabCall *call, int wait_status, Error *error) {
    const char *part = call->part->name;
    int number = signal_of(wait_status);
    /* The sandbox's limits refuse or send other signals; this one comes from outside. */
    if (number == SIGKILL || number == SIGTERM)
        return error_set(error,
                         "something killed the process that ran `%s`; the machine may be "
                         "out of memory",
                         part);
    Finding *finding = call_add_finding(call, number == SIGXCPU ? FINDING_TIMEOUT : FINDING_CRASH);
    if (number) {
        SET_FIELD(finding->message, "`%s` was ended by a signal: %s", part, strsignal(number));
    } else {
        SET_FIELD(finding->message, "`%s` ended the whole program with `exit(%d)`", part,
                  WEXITSTATUS(wait_status));
        SET_FIELD(finding->help, "return the error instead, and let the caller decide what to do. "
                                 "Here the caller is the grader");
    }
    return true;
}

static void explain_slow_device(LabCall *call, uint64_t seconds) {
    Finding *finding = call_add_finding(call, FINDING_UNSUPPORTED);
    SET_FIELD(finding->message, "the virtual GPU had not finished `%s` after %d seconds",
              call->part->name, (int)seconds);
    SET_FIELD(finding->note,
              "this is a limit of the virtual GPU, and need not be a mistake of yours");
    SET_FIELD(finding->help, "does every loop end, and does each thread do only its own share?");
}

bool death_explain(LabCall *call, Trouble trouble, int wait_status, uint64_t seconds_allowed,
                   Error *error) {
    const char *part = call->part->name;
    if (is_explained(call))
        return true;
    if (trouble == TROUBLE_DEVICE_SLOW) {
        explain_slow_device(call, seconds_allowed);
        return true;
    }
    if (trouble == TROUBLE_DEVICE_GONE)
        return error_set(
            error, "the virtual GPU ended while it ran `%s`; the machine may be out of memory",
            part);
    if (trouble == TROUBLE_DEVICE_STALLED)
        return error_set(error, "the virtual GPU stopped answering while it ran `%s`", part);
    bool has_lost_link =
        WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == WIRE_LINK_LOST_STATUS;
    if (trouble == TROUBLE_CLOSED && !has_lost_link)
        return explain_status(call, wait_status, error);
    Finding *finding =
        call_add_finding(call, trouble == TROUBLE_LATE ? FINDING_TIMEOUT : FINDING_CRASH);
    if (trouble == TROUBLE_LATE) {
        SET_FIELD(finding->message, "`%s` had not finished after %d seconds", part,
                  (int)seconds_allowed);
    } else if (trouble == TROUBLE_FLOOD) {
        SET_FIELD(finding->message, "`%s` was stopped after printing %d MiB in one call", part,
                  DEATH_OUTPUT_MIB);
        SET_FIELD(finding->help, "remove the debugging output, or print from a few threads only");
    } else {
        SET_FIELD(finding->message, "`%s` corrupted the program that calls it", part);
        SET_FIELD(finding->help, "look for host code that writes outside an array, or that uses or "
                                 "closes a file descriptor which it did not open");
    }
    return true;
}
