/* Keeps a ledger of a call's kernels, copies, allocations and moves of managed memory, and reports
 * the one kind that a student should look at first. If that is the kernels, bound.c says why the
 * longest of them is slow. */
#include "vgpu/model/bottleneck.h"

#include <inttypes.h>
#include <string.h>

#include "vgpu/model/profile.h"

void bottleneck_begin(Ledger *ledger) {
    memset(ledger, 0, sizeof *ledger);
    ledger->is_on = true;
}

/* True if this is the longest so far. */
static bool spend(const Ledger *ledger, Spending *spending, Origin place, double seconds) {
    spending->count++;
    spending->seconds += seconds;
    if (!ledger->is_on || seconds <= spending->longest)
        return false;
    spending->longest = seconds;
    spending->place = place;
    return true;
}

void bottleneck_note_launch(Ledger *ledger, Grid *grid, GridTime own, GridTime with_children) {
    if (!spend(ledger, &ledger->kernels, grid->origin, with_children.alone + profile.kernel_start))
        return;
    ledger->bound = bound_of(grid, own, with_children);
    ledger->kernel = describe_name(grid->kernel->name);
}

void bottleneck_note_library(Ledger *ledger, Origin place, const char *routine, double seconds) {
    if (!spend(ledger, &ledger->kernels, place, seconds + profile.kernel_start))
        return;
    ledger->bound =
        (Bound){"is the longest piece of work", "does it do only what is needed, and only once?"};
    SET_FIELD(ledger->kernel.text, "`%s`", routine);
}

void bottleneck_note_copy(Ledger *ledger, Origin place, Route route, uint64_t bytes,
                          bool is_pageable) {
    if (route != ROUTE_UPLOAD && route != ROUTE_DOWNLOAD)
        return;
    double bandwidth = profile.pinned_bandwidth;
    if (is_pageable && route == ROUTE_UPLOAD)
        bandwidth = profile.pageable_upload_bandwidth;
    else if (is_pageable)
        bandwidth = profile.pageable_download_bandwidth;
    double seconds = profile.copy_call + profile.copy_start + (double)bytes / bandwidth;
    spend(ledger, &ledger->copies, place, seconds);
    if (route == ROUTE_UPLOAD)
        ledger->upload_seconds += seconds;
    ledger->copies.bytes += (double)bytes;
    ledger->has_pageable |= is_pageable;
}

void bottleneck_note_allocation(Ledger *ledger, Origin place, double seconds) {
    spend(ledger, &ledger->allocations, place, seconds);
}

void bottleneck_note_move(Ledger *ledger, MoveKind kind, Origin place, Move move) {
    spend(ledger, &ledger->moves[kind], place, move.seconds);
    ledger->moves[kind].bytes += move.bytes;
    ledger->has_bounced |= move.is_return;
}

/* The costliest kind of move, if all of them together take longer than `other_seconds`. Some
 * prefetching is needed, so it is blamed only if the other kinds are small beside it. */
static const Spending *worst_moves(const Ledger *ledger, double other_seconds) {
    const Spending *prefetches = &ledger->moves[MOVE_PREFETCH];
    const Spending *worst = ledger->moves;
    double seconds = 0;
    for (const Spending *moves = ledger->moves; moves < ledger->moves + MOVE_KIND_COUNT; moves++) {
        seconds += moves->seconds;
        if (moves != prefetches && moves->seconds > worst->seconds)
            worst = moves;
    }
    if (seconds <= other_seconds)
        return NULL;
    return worst->seconds < prefetches->seconds / 3 ? prefetches : worst;
}

static const char *help_with_prefetches(const Spending *prefetches) {
    return (double)prefetches->count * profile.prefetch_start > prefetches->seconds / 3
               ? "each prefetch has a fixed cost: make fewer, larger ones"
               : "the bus is far slower than the device: does any data cross it needlessly?";
}

static void blame_moves(const Ledger *ledger, Finding *finding, const Spending *moves,
                        double total) {
    Words amount;
    SET_FIELD(amount.text, "%.0f MB of managed memory, in %.2f ms: %.0f%% of the time",
              moves->bytes / 1e6, 1e3 * moves->seconds, 100 * MIN_OF(moves->seconds / total, 1));
    const char *help = NULL;
    if (moves == &ledger->moves[MOVE_PREFETCH]) {
        SET_FIELD(finding->message, "%" PRIu64 " %s %s", moves->count,
                  moves->count == 1 ? "prefetch moves" : "prefetches move", amount.text);
        help = help_with_prefetches(moves);
    } else if (moves == &ledger->moves[MOVE_ADVICE]) {
        SET_FIELD(finding->message, "`cudaMemAdvise` prepares %s", amount.text);
        help = "advice costs time for each page, and pays only if the pages are used many times";
    } else if (moves == &ledger->moves[MOVE_REMOTE]) {
        SET_FIELD(finding->message, "kernels go over the bus to use %s", amount.text);
        help = "pages that stay on the host cross the bus at every use: prefetch what is reused";
    } else {
        SET_FIELD(finding->message, "page faults on the %s fetch %s",
                  moves == &ledger->moves[MOVE_HOST_FAULT] ? "host" : "device", amount.text);
        help = ledger->has_bounced
                   ? "pages go back and forth: do not let the host use them between launches"
                   : "a prefetch is several times as fast: does one cover every byte, before its "
                     "first use?";
    }
    SET_FIELD(finding->help, "%s", help);
}

static void blame_copies(const Ledger *ledger, Finding *finding, double total) {
    const Spending *copies = &ledger->copies;
    bool is_one = copies->count == 1;
    SET_FIELD(finding->message,
              "%" PRIu64 " %s of %s memory %s %.0f MB over the bus, in %.0f%% of the time",
              copies->count, is_one ? "copy" : "copies",
              ledger->has_pageable ? "pageable" : "pinned", is_one ? "moves" : "move",
              copies->bytes / 1e6, 100 * MIN_OF(copies->seconds / total, 1));
    double fixed_seconds = (double)copies->count * (profile.copy_call + profile.copy_start);
    if (fixed_seconds > copies->seconds / 4)
        SET_FIELD(finding->help, "each copy has a fixed cost: make fewer, larger ones");
    else
        SET_FIELD(finding->help,
                  "the bus is far slower than the device: does any data cross it twice?");
}

static void blame_overlap(const Ledger *ledger, Finding *finding, double total) {
    double apart = ledger->copies.seconds + ledger->kernels.seconds;
    SET_FIELD(finding->message, "copies take %.2f ms and kernels %.2f ms, and %s%s",
              1e3 * ledger->copies.seconds, 1e3 * ledger->kernels.seconds,
              apart < 1.05 * total ? "they never overlap" : "they overlap only in part",
              ledger->has_pageable ? ": the host's memory is pageable" : "");
    SET_FIELD(finding->help, "to overlap, a copy and a kernel need different streams (not the "
                             "default one), pinned memory, and no wait between them");
}

static void blame_kernels(const Ledger *ledger, Finding *finding) {
    const Spending *kernels = &ledger->kernels;
    bool are_many = kernels->count > 4 && kernels->longest < kernels->seconds / 4;
    if (kernels->longest < 0.75 * kernels->seconds)
        SET_FIELD(finding->message, "%s%" PRIu64 " launches take the time; %s %s",
                  ledger->is_partial ? "at least " : "", kernels->count, ledger->kernel.text,
                  ledger->bound.what);
    else
        SET_FIELD(finding->message, "%s %s", ledger->kernel.text, ledger->bound.what);
    bool waste_matters_more =
        ledger->bound.is_wasteful && kernels->longest > 10 * profile.launch_call;
    if (are_many && !waste_matters_more)
        SET_FIELD(
            finding->help,
            "each launch has a fixed cost, and must load its data again: can one launch do more?");
    else
        SET_FIELD(finding->help, "%s", ledger->bound.help);
}

static const Spending *costliest_besides_moves(const Ledger *ledger) {
    const Spending *most = &ledger->kernels;
    if (ledger->copies.seconds > most->seconds)
        most = &ledger->copies;
    if (ledger->allocations.seconds > most->seconds)
        most = &ledger->allocations;
    return most;
}

static double accounted_seconds(const Ledger *ledger) {
    double seconds = ledger->kernels.seconds + ledger->copies.seconds + ledger->allocations.seconds;
    for (size_t i = 0; i < MOVE_KIND_COUNT; i++)
        seconds += ledger->moves[i].seconds;
    return seconds;
}

/* Whether the call would be much faster if its uploads, kernels and downloads ran side by side. */
static bool would_gain_by_overlap(const Ledger *ledger, double total) {
    double kernels = ledger->kernels.seconds;
    double copies = ledger->copies.seconds;
    if (ledger->bound.is_wasteful && kernels > copies)
        return false; /* the kernel should be mended first */
    double downloads = copies - ledger->upload_seconds;
    double if_overlapped = MAX_OF(MAX_OF(ledger->upload_seconds, kernels), downloads);
    return MIN_OF(copies, kernels) > total / 5 && total > 1.3 * if_overlapped;
}

void bottleneck_report(Ledger *ledger, Report *report, double total) {
    ledger->is_on = false;
    const Spending *most = costliest_besides_moves(ledger);
    const Spending *moves = worst_moves(ledger, most->seconds);
    if (moves)
        most = moves;
    double accounted = accounted_seconds(ledger);
    bool lacks_overlap = would_gain_by_overlap(ledger, total);
    bool is_in_kernel = most == &ledger->kernels && ledger->bound.line && !lacks_overlap;
    Origin place = is_in_kernel ? origin_at(ledger->bound.line) : most->place;
    Finding *finding = report_begin(report, FINDING_SLOW, place, (Origin){0});
    if (!finding)
        return;
    if (accounted < total / 2) {
        SET_FIELD(finding->message, "host code and its calls take %.0f%% of the time",
                  100 * (1 - accounted / total));
        SET_FIELD(finding->help, "what does the host do, or wait for, while the device is idle?");
    } else if (moves) {
        blame_moves(ledger, finding, moves, total);
    } else if (most == &ledger->allocations) {
        SET_FIELD(finding->message, "allocating and freeing memory takes %.0f%% of the time",
                  100 * most->seconds / total);
        SET_FIELD(finding->help, "allocate once, and reuse it; pinning a buffer for a single copy "
                                 "takes more time than it saves");
    } else if (lacks_overlap) {
        blame_overlap(ledger, finding, total);
    } else if (most == &ledger->copies) {
        blame_copies(ledger, finding, total);
    } else {
        blame_kernels(ledger, finding);
    }
    SET_FIELD(finding->note, "these figures are the model's, for an H100");
    report_send(report, finding);
}
