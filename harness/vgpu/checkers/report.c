#include "vgpu/checkers/report.h"

#include <execinfo.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_NO_VERDICT = 3,
    FRAMES_WALKED = 24,
};

SourceMap source_map;

typedef struct {
    Finding finding;
    Origin place, other;
    uint32_t count_sent, seen_sent;
} Entry;

/* Static, since a signal handler may need to add one. */
static struct {
    Entry entries[WIRE_MAX_FINDINGS];
    size_t count;
    uint64_t total;
    Finding *latest;
} report;

static struct { uint64_t bias, start, end; } executable;

/* The executable is the first object that the loader lists. */
static int note_executable(struct dl_phdr_info *info, size_t size, void *unused) {
    (void)size;
    (void)unused;
    executable.bias = info->dlpi_addr;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        if (info->dlpi_phdr[i].p_type == PT_LOAD && (info->dlpi_phdr[i].p_flags & PF_X)) {
            executable.start = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
            executable.end = executable.start + info->dlpi_phdr[i].p_memsz;
        }
    }
    return 1;
}

/* An address inside the call before a return address; 0 outside the executable. */
static uint64_t call_before(uint64_t return_address) {
    if (!executable.end)
        dl_iterate_phdr(note_executable, NULL);
    bool is_inside = return_address > executable.start && return_address <= executable.end;
    return is_inside ? return_address - 1 - executable.bias : 0;
}

Origin origin_of_code(uint64_t return_address) {
    return (Origin){.host_frames = {call_before(return_address)}};
}

static _Thread_local const Origin *stand_in;

void origin_stand_in(const Origin *origin) {
    stand_in = origin;
}

Origin origin_here(void) {
    if (stand_in)
        return *stand_in;
    void *frames[FRAMES_WALKED];
    int count = backtrace(frames, FRAMES_WALKED);
    Origin origin = {0};
    size_t kept = 0;
    for (int i = 0; i < count && kept < PLACE_HOST_FRAMES; i++) {
        origin.host_frames[kept] = call_before((uintptr_t)frames[i]);
        kept += origin.host_frames[kept] != 0;
    }
    return origin;
}

static void set_place(Place *place, const Origin *origin) {
    memcpy(place->host_frames, origin->host_frames, sizeof place->host_frames);
    if (origin->location) {
        SET_FIELD(place->file, "%s", source_map.items[origin->location - 1].file);
        place->line = source_map.items[origin->location - 1].line;
    }
}

bool origins_equal(const Origin *a, const Origin *b) {
    return a->location == b->location &&
           memcmp(a->host_frames, b->host_frames, sizeof a->host_frames) == 0;
}

Finding *report_begin(FindingKind kind, Origin place, Origin other) {
    report.total++;
    for (Entry *entry = report.entries; entry < report.entries + report.count; entry++) {
        if (entry->finding.kind == kind &&
            ((origins_equal(&entry->place, &place) && origins_equal(&entry->other, &other)) ||
             (origins_equal(&entry->place, &other) && origins_equal(&entry->other, &place)))) {
            entry->finding.count += entry->finding.count < UINT32_MAX;
            report.latest = &entry->finding;
            return NULL;
        }
    }
    /* Warnings must not crowd out the errors, nor those the one that ends the program. */
    size_t room = kind == FINDING_UNSUPPORTED                ? WIRE_MAX_FINDINGS
                  : finding_severity(kind) == SEVERITY_ERROR ? WIRE_MAX_FINDINGS - 1
                                                             : WIRE_MAX_FINDINGS / 2;
    report.latest = NULL;
    if (report.count >= room)
        return NULL;
    Entry *entry = &report.entries[report.count++];
    *entry = (Entry){.finding = {.kind = kind, .count = 1}, .place = place, .other = other};
    set_place(&entry->finding.place, &place);
    set_place(&entry->finding.other, &other);
    report.latest = &entry->finding;
    return report.latest;
}

Finding *report_latest(void) {
    return report.latest;
}

uint64_t report_total(void) {
    return report.total;
}

bool report_has_channel(void) {
    return getenv(WIRE_REPORT_VARIABLE) != NULL;
}

bool report_wants_kernels(void) {
    const char *setting = getenv(WIRE_REPORT_VARIABLE);
    return setting && strcmp(setting, "kernels") == 0;
}

static void send_entry(Entry *entry) {
    const Finding *finding = &entry->finding;
    if (report_has_channel()) {
        WireFinding message = {.index = (uint64_t)(entry - report.entries), .finding = *finding};
        wire_send(WIRE_CHANNEL_FD, WIRE_FINDING, &message, sizeof message);
    } else if (entry->count_sent == 0) {
        fprintf(stderr, "%s:%u: %s[%s]: %s\n", finding->place.file, finding->place.line,
                severity_name(finding_severity(finding->kind)), finding_kind_name(finding->kind),
                finding->message);
    }
    entry->count_sent = finding->count;
    entry->seen_sent = finding->seen;
}

void report_send(const Finding *finding) {
    for (Entry *entry = report.entries; entry < report.entries + report.count; entry++)
        if (&entry->finding == finding)
            send_entry(entry);
}

void report_flush(void) {
    for (Entry *entry = report.entries; entry < report.entries + report.count; entry++)
        if (entry->count_sent != entry->finding.count || entry->seen_sent != entry->finding.seen)
            send_entry(entry);
}

void report_forget(void) {
    report.count = 0;
    report.latest = NULL;
}

_Noreturn void report_and_exit(int status) {
    report_flush();
    fflush_unlocked(stdout);
    _exit(status);
}

static _Noreturn void give_up(const char *what, Origin place, const char *help) {
    Finding *finding = report_begin(FINDING_UNSUPPORTED, place, (Origin){0});
    if (finding) {
        SET_FIELD(finding->message, "the virtual GPU does not support %s", what);
        SET_FIELD(finding->note, "this is a limit of the virtual GPU, and not a mistake of yours");
        SET_FIELD(finding->help, "%s, or run it on a real GPU", help);
    }
    report_and_exit(EXIT_NO_VERDICT);
}

_Noreturn void report_unsupported(const char *what, Origin place) {
    give_up(what, place, "do it another way");
}

_Noreturn void report_too_large(const char *what, Origin place) {
    give_up(what, place, "use a smaller size or fewer repeats");
}

_Noreturn void report_own_fault(const char *why) {
    Error error = {{0}};
    SET_FIELD(error.message, "the virtual GPU failed: %s", why);
    if (report_has_channel())
        wire_send(WIRE_CHANNEL_FD, WIRE_FAULT, &error, sizeof error);
    fprintf(stderr, "error: %s\n", error.message);
    _exit(EXIT_NO_VERDICT);
}
