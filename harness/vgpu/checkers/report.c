#include "vgpu/checkers/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void set_place(const Report *report, Place *place, const Origin *origin) {
    memcpy(place->host_frames, origin->host_frames, sizeof place->host_frames);
    if (origin->location) {
        SET_FIELD(place->file, "%s", report->source_map.items[origin->location - 1].file);
        place->line = report->source_map.items[origin->location - 1].line;
    }
}

bool origins_equal(const Origin *a, const Origin *b) {
    return a->location == b->location &&
           memcmp(a->host_frames, b->host_frames, sizeof a->host_frames) == 0;
}

/* The two places may come in either order. */
static bool is_same_finding(const ReportEntry *entry, FindingKind kind, const Origin *place,
                            const Origin *other) {
    if (entry->finding.kind != kind)
        return false;
    return (origins_equal(&entry->place, place) && origins_equal(&entry->other, other)) ||
           (origins_equal(&entry->place, other) && origins_equal(&entry->other, place));
}

/* Warnings must not crowd out the errors, nor errors the finding that ends the program. */
static size_t room_for(FindingKind kind) {
    if (kind == FINDING_UNSUPPORTED)
        return WIRE_MAX_FINDINGS;
    return finding_severity(kind) == SEVERITY_ERROR ? WIRE_MAX_FINDINGS - 1 : WIRE_MAX_FINDINGS / 2;
}

/* An error that finds no room must not go unpunished because those before it could be excused. */
static void withdraw_excuses(Report *report) {
    for (ReportEntry *entry = report->entries; entry < report->entries + report->count; entry++)
        entry->finding.seen = 0;
}

Finding *report_begin(Report *report, FindingKind kind, Origin place, Origin other) {
    report->total++;
    for (ReportEntry *entry = report->entries; entry < report->entries + report->count; entry++) {
        if (is_same_finding(entry, kind, &place, &other)) {
            if (entry->finding.count < UINT32_MAX)
                entry->finding.count++;
            report->latest = &entry->finding;
            return NULL;
        }
    }
    report->latest = NULL;
    if (report->count >= room_for(kind)) {
        if (finding_severity(kind) == SEVERITY_ERROR)
            withdraw_excuses(report);
        return NULL;
    }
    ReportEntry *entry = &report->entries[report->count++];
    *entry = (ReportEntry){.finding = {.kind = kind, .count = 1}, .place = place, .other = other};
    set_place(report, &entry->finding.place, &place);
    set_place(report, &entry->finding.other, &other);
    report->latest = &entry->finding;
    return report->latest;
}

void report_may_be_meant(Report *report) {
    if (report->latest)
        report->latest->seen++;
}

static void send_entry(Report *report, ReportEntry *entry) {
    const Finding *finding = &entry->finding;
    WireFinding message = {.index = (uint64_t)(entry - report->entries), .finding = *finding};
    wire_send(report->channel, WIRE_FINDING, &message, sizeof message);
    if (report->tell_listener && entry->count_sent == 0)
        report->tell_listener(report->listener, finding);
    entry->count_sent = finding->count;
    entry->seen_sent = finding->seen;
}

void report_send(Report *report, const Finding *finding) {
    for (ReportEntry *entry = report->entries; entry < report->entries + report->count; entry++)
        if (&entry->finding == finding)
            send_entry(report, entry);
}

void report_flush(Report *report) {
    for (ReportEntry *entry = report->entries; entry < report->entries + report->count; entry++)
        if (entry->count_sent != entry->finding.count || entry->seen_sent != entry->finding.seen)
            send_entry(report, entry);
}

void report_forget(Report *report) {
    report->count = 0;
    report->latest = NULL;
}

_Noreturn void report_and_stop(Report *report, int status) {
    report_flush(report);
    report->stop(report, status);
    abort();
}

static _Noreturn void give_up(Report *report, const char *what, Origin place, const char *help) {
    Finding *finding = report_begin(report, FINDING_UNSUPPORTED, place, (Origin){0});
    if (finding) {
        SET_FIELD(finding->message, "the virtual GPU does not support %s", what);
        SET_FIELD(finding->note, "this is a limit of the virtual GPU, and not a mistake of yours");
        SET_FIELD(finding->help, "%s, or run it on a real GPU", help);
    }
    report_and_stop(report, WIRE_NO_VERDICT_STATUS);
}

_Noreturn void report_unsupported(Report *report, const char *what, Origin place) {
    give_up(report, what, place, "do it another way");
}

_Noreturn void report_too_large(Report *report, const char *what, Origin place) {
    give_up(report, what, place, "use a smaller size or fewer repeats");
}

_Noreturn void report_too_slow(Report *report) {
    if (!report->progress[0])
        report_too_large(report, "this much work", (Origin){0});
    char what[sizeof report->progress + 32];
    SET_FIELD(what, "this much work, and stopped %s", report->progress);
    give_up(
        report, what, (Origin){0},
        "`--unchecked` is much faster. To have it checked, use a smaller size or fewer repeats");
}

_Noreturn void report_own_fault(Report *report, const char *why) {
    Error error = {{0}};
    SET_FIELD(error.message, "the virtual GPU failed: %s", why);
    wire_send(report->channel, WIRE_FAULT, &error, sizeof error);
    fprintf(stderr, "error: %s\n", error.message);
    report->stop(report, WIRE_NO_VERDICT_STATUS);
    abort();
}
