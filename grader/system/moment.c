#include "system/moment.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "system/files.h"

static const char *parse_form(const char *text, const char *form, struct tm *date) {
    *date = (struct tm){0};
    const char *rest = strptime(text, form, date);
    struct tm normal = *date;
    return rest && date->tm_year >= 70 && timegm(&normal) >= 0 && normal.tm_mday == date->tm_mday
               ? rest
               : NULL;
}

static const char *parse_date(const char *text, struct tm *date) {
    static const char *const forms[] = {"%Y-%m-%d", "%Y/%m/%d",    "%d.%m.%Y",    "%d %b %Y",
                                        "%d-%b-%Y", "%a %d %b %Y", "%a %b %d %Y", "%b %d %Y"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *rest = parse_form(text, forms[i], date);
        if (rest)
            return rest;
    }
    struct tm other;
    const char *month_first = parse_form(text, "%m/%d/%Y", &other);
    const char *day_first = parse_form(text, "%d/%m/%Y", date);
    if (day_first)
        return month_first && other.tm_mon != date->tm_mon ? NULL : day_first;
    *date = other;
    return month_first;
}

static const char *parse_time(const char *text, Moment *moment) {
    static const struct {
        const char *form;
        int span;
    } forms[] = {{"%I:%M:%S %p", 0}, {"%I:%M %p", 59}, {"%H:%M:%S", 0}, {"%H:%M", 59}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct tm time = moment->start;
        const char *rest = strptime(text, forms[i].form, &time);
        if (!rest)
            continue;
        moment->start = time;
        moment->span = forms[i].span;
        return *rest == '.' && moment->span == 0 ? rest + 1 + strspn(rest + 1, "0123456789") : rest;
    }
    return NULL;
}

static const char *parse_offset(const char *text, Moment *moment) {
    text += strspn(text, " ");
    moment->has_offset = *text != '\0';
    if (text_starts_with(text, "UTC") || text_starts_with(text, "GMT"))
        text += strlen("UTC");
    return *text ? strptime(text, "%z", &moment->start) : text;
}

bool moment_parse(const char *text, Moment *moment, Error *error) {
    char plain[128];
    SET_FIELD(plain, "%s", text + strspn(text, " "));
    for (char *comma = strchr(plain, ','); comma; comma = strchr(comma, ','))
        *comma = ' ';
    *moment = (Moment){0};
    const char *rest = parse_date(plain, &moment->start);
    if (rest) {
        rest += strspn(rest, " T");
        rest += text_starts_with(rest, "at ") ? strlen("at ") : 0;
        moment->whole_day = *rest == '\0';
    }
    if (rest && !moment->whole_day)
        rest = parse_time(rest, moment);
    if (rest)
        rest = parse_offset(rest, moment);
    return (rest && rest[strspn(rest, " ")] == '\0') ||
           error_set(error, "`%s` is not a date that has one meaning; write it as 2026-09-24 23:59",
                     text);
}

bool moment_zone_exists(const char *zone) {
    const char *folder = getenv("TZDIR");
    Path path = path_join(folder ? folder : "/usr/share/zoneinfo", zone);
    return isupper((unsigned char)*zone) && path_exists(path.text) && !path_is_folder(path.text);
}

/* Of the two readings, with and without summer time, those that show as `local` on a clock. */
static time_t from_local(struct tm local, bool latest) {
    timegm(&local); /* carries days that were added */
    time_t best = -1;
    for (int summer = 0; summer <= 1; summer++) {
        struct tm shown = local;
        shown.tm_isdst = summer;
        time_t seconds = mktime(&shown);
        bool fits = shown.tm_hour == local.tm_hour && shown.tm_min == local.tm_min;
        if (fits && (best < 0 || (seconds > best) == latest))
            best = seconds;
    }
    local.tm_isdst = 0; /* it lies in the hour that is skipped in spring */
    return best >= 0 ? best : mktime(&local);
}

/* Sets the process's zone, or unsets it, and returns the old one for the caller to free. */
static char *swap_zone(const char *zone) {
    const char *old = getenv("TZ");
    char *saved = old ? alloc_string(old) : NULL;
    if (zone)
        setenv("TZ", zone, 1);
    else
        unsetenv("TZ");
    return saved;
}

static void restore_zone(char *saved) {
    free(swap_zone(saved));
    free(saved);
}

static time_t resolve(struct tm time, bool has_offset, const char *zone, bool latest) {
    long offset = time.tm_gmtoff;
    if (has_offset || !zone)
        return timegm(&time) - offset;
    char *saved = swap_zone(zone);
    time_t seconds = from_local(time, latest);
    restore_zone(saved);
    return seconds;
}

MomentText moment_format(time_t seconds, const char *zone) {
    MomentText text = {0};
    struct tm local;
    char *saved = swap_zone(zone ? zone : "UTC0");
    tzset();
    if (localtime_r(&seconds, &local))
        strftime(text.text, sizeof text.text, "%Y-%m-%d %H:%M:%S %z", &local);
    restore_zone(saved);
    return text;
}

time_t moment_first(const Moment *moment, const char *zone) {
    return resolve(moment->start, moment->has_offset, zone, false);
}

time_t moment_last(const Moment *moment, const char *zone) {
    struct tm end = moment->start;
    if (moment->whole_day) {
        end.tm_hour = 23;
        end.tm_min = end.tm_sec = 59;
    }
    return resolve(end, moment->has_offset, zone, true) + moment->span;
}
