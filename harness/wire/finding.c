#include "wire/finding.h"

static const struct {
    const char *name;
    Severity severity;
} kinds[] = {
#define X(id, name, severity) {name, SEVERITY_##severity},
    FINDING_KINDS(X)
#undef X
};

const char *finding_kind_name(FindingKind kind) {
    return kinds[kind].name;
}

Severity finding_severity(FindingKind kind) {
    return kinds[kind].severity;
}

const char *severity_name(Severity severity) {
    static const char *const names[] = {
        [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_ADVICE] = "advice"};
    return names[severity];
}

bool finding_is_excusable(const Finding *finding) {
    return finding->seen >= finding->count;
}

bool finding_is_mistake(const Finding *finding) {
    return finding_severity(finding->kind) == SEVERITY_ERROR && !finding_is_excusable(finding);
}

bool finding_kind_is_race(FindingKind kind) {
    return kind == FINDING_SHARED_RACE || kind == FINDING_GLOBAL_RACE ||
           kind == FINDING_STREAM_RACE;
}

const Finding *findings_of_kind(const Findings *findings, FindingKind kind) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].kind == kind)
            return &findings->items[i];
    return NULL;
}

const Finding *findings_of_severity(const Findings *findings, Severity severity) {
    for (size_t i = 0; i < findings->count; i++)
        if (finding_severity(findings->items[i].kind) == severity)
            return &findings->items[i];
    return NULL;
}

static bool involves(const Finding *finding, uint32_t line) {
    return finding->place.line == line || finding->other.line == line;
}

bool finding_follows_from_race(const Findings *findings, const Finding *finding) {
    bool is_tolerated = finding->kind == FINDING_TOLERATED_RACE;
    if (finding->kind != FINDING_UNINITIALIZED_READ && !is_tolerated)
        return false;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *race = &findings->items[i];
        if (!finding_kind_is_race(race->kind))
            continue;
        if (involves(race, finding->place.line))
            return true;
        if (is_tolerated && involves(race, finding->other.line))
            return true;
    }
    return false;
}
