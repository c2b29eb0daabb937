/* What a written time means. ICU reads it, in time_patterns.c, and GLib applies the zone. Nothing
 * is guessed: a text with two readings is refused. */
#include "system/moment.h"

#include <string.h>

#include "support/alloc.h"
#include "system/time_patterns.h"
#include "system/zones.h"

/* Returns how many different days it can mean in those orders, and sets the last of them. */
static int count_days(const WrittenTime *written, unsigned orders, time_t *day) {
    int count = 0;
    for (int i = 0; i < DATE_ORDERS; i++) {
        bool is_possible = (orders & 1U << i) && written->days[i] >= 0;
        bool is_repeat = count > 0 && written->days[i] == *day;
        if (!is_possible || is_repeat)
            continue;
        *day = written->days[i];
        count++;
    }
    return count;
}

DateChoice moment_choice(const char *text) {
    WrittenTime written = time_patterns_read(text);
    DateChoice choice = {0};
    time_t day = 0;
    for (unsigned order = ORDER_DAY_FIRST; order <= ORDER_YEAR_FIRST; order <<= 1)
        if (written.has_choice && count_days(&written, order, &day) > 0)
            choice.orders |= order;
    struct tm date;
    if (choice.orders & ORDER_YEAR_FIRST && gmtime_r(&day, &date)) {
        choice.first = date.tm_year;
        choice.last = date.tm_mday;
    }
    return choice;
}

char *moment_settle(const char *text, unsigned orders) {
    WrittenTime written = time_patterns_read(text);
    time_t day = 0;
    if (count_days(&written, UINT_MAX, &day) < 2 || count_days(&written, orders, &day) != 1)
        return alloc_string(text);
    return g_strchomp(alloc_format("%.10s %s", moment_format(day, NULL).text, written.after_date));
}

bool moment_is_clock(const char *text) {
    WrittenTime written = time_patterns_read(text);
    bool is_number = text[strspn(text, "0123456789. ")] == '\0';
    return written.has_clock && !written.has_date && !is_number &&
           g_regex_match_simple("^[A-Z/_ ]*([-+][0-9:]+)?$", written.zone, G_REGEX_CASELESS, 0);
}

static bool read_moment(const char *text, const char *zone, Moment *moment, Error *cause) {
    WrittenTime written = time_patterns_read(text);
    time_t day = 0;
    int readings = count_days(&written, UINT_MAX, &day);
    if (!written.has_date && moment_is_clock(text))
        return error_set(cause, "it has no date");
    if (!written.has_date)
        return error_set(cause, "it has no day, month and year that can be read");
    if (readings == 0)
        return error_set(cause, "there is no such day");
    if (readings > 1 && count_days(&written, ORDER_YEAR_FIRST, &day) > 0)
        return error_set(cause, "either the day or the year could come first");
    if (readings > 1)
        return error_set(cause, "either the day or the month could come first");
    if (written.clock < 0)
        return error_set(cause, "there is no such time of day");
    time_t local = day + written.clock;
    gmtime_r(&local, &moment->start);
    moment->whole_day = !written.has_clock;
    moment->span = written.has_clock && !written.has_seconds ? 59 : 0;
    moment->has_offset = *written.zone != '\0';
    if (!moment->has_offset)
        return true;
    bool is_any_zone = zone && strcmp(zone, MOMENT_ANY_ZONE) == 0;
    return zone_offset(written.zone, local, is_any_zone ? NULL : zone, is_any_zone,
                       &moment->start.tm_gmtoff, cause);
}

bool moment_parse_in(const char *text, const char *zone, Moment *moment, Error *error) {
    *moment = (Moment){0};
    Error cause;
    return read_moment(text, zone, moment, &cause) ||
           error_set(
               error,
               "`%.100s` is not a date that has one meaning: %s; write it as 2026-09-24 23:59",
               text, cause.message);
}

bool moment_parse(const char *text, Moment *moment, Error *error) {
    return moment_parse_in(text, NULL, moment, error);
}

/* ---- Instants. */

static GTimeZone *zone_or_utc(const char *zone) {
    return zone_named(zone) ? zone_named(zone) : zone_named(NULL);
}

static time_t resolve(struct tm time, bool has_offset, const char *zone, bool latest) {
    long offset = time.tm_gmtoff;
    time_t local = timegm(&time); /* which carries days that were added */
    return has_offset ? local - offset : zone_instant(zone_or_utc(zone), local, latest);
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

MomentText moment_format(time_t seconds, const char *zone) {
    MomentText text = {0};
    g_autoptr(GDateTime) universal = g_date_time_new_from_unix_utc(seconds);
    g_autoptr(GDateTime) local =
        universal ? g_date_time_to_timezone(universal, zone_or_utc(zone)) : NULL;
    g_autofree char *formatted = local ? g_date_time_format(local, "%F %T %z") : NULL;
    SET_FIELD(text.text, "%s", formatted ? formatted : "");
    return text;
}
