/* ICU reads text by a pattern, such as "d.M.y", and checks the calendar. A time is a date, a time
 * of day and a zone, in that order, and each of the first two is the first pattern that fits.
 *
 * People add words and marks that no pattern has, such as "at" or the "th" of "24th". Those are
 * taken out first. Nothing else is ever passed over but a weekday: what no pattern reads is left as
 * the zone, and is refused there. */
#include "system/time_patterns.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/udat.h>
#include <unicode/ustring.h>

#include "support/alloc.h"
#include "support/text.h"
#include "system/months.h"

/* "y" takes a year of two digits or four, and "yyyy" only one of four. */
static const UChar *const dates[][DATE_ORDERS] = {
    {u"yyyy.M.d."},
    {u"yyyy-M-d"},
    {u"yyyy/M/d"},
    {u"yyyy.M.d"},
    {u"yyyy年M月d日"},
    {u"yyyyMMdd"},
    {u"d.M.y"},
    {u"d/M/y", u"M/d/y", u"yy/MM/dd"},
    {u"d-M-y", u"M-d-y", u"yy-MM-dd"},
    {u"d/M-y"},
    {u"d MMM y"},
    {u"MMM d y"},
    {u"MMM d-y"},
    {u"MMM d/y"},
    {u"yyyy MMM d"},
};

static const UChar *const clocks[] = {
    u"H:mm:ss", u"H.mm.ss", u"H'h'mm'm'ss", u"HHmmss", u"H:mm", u"H.mm", u"H'h'mm", u"HHmm", u"Hmm",
};

/* Each regular expression is replaced by the text beside it, in this order. */
static const char *const rewritings[][2] = {
    {"(:[0-9]{2}:[0-9]{2})[.,][0-9]+", "\\1"}, /* a fraction of a second */
    {"[\\s,]+|(?<=[0-9.日])[T_](?=[0-9])", " "},
    {" (?:-|at|um|à|às|a las|alle|om|klo?\\.?|de|of)(?= )| г\\.", ""},
    {"(?<=[0-9])(?:st|nd|rd|th|er)\\b", ""},
    {"(?<=日) ?(?:\\(?\\p{Han}曜日\\)?|\\(\\p{Han}\\)|星期\\p{Han})", ""}, /* a weekday */
    {"(?<=[0-9]) ?([ap])\\.? ?m\\b\\.?", " \\1m"},
    {"(?<=[0-9]) ?(?:h|Uhr|uur|o'clock)(?!\\p{L}) ?", "h"},
    /* The date goes first. git and date(1) write Thu Sep 24 21:26:00 2026 -0400. */
    {"^(\\D+ [0-9]{1,2})( [0-9]{2}:[0-9:]+(?: [A-Z]+)*)( [0-9]{4})\\b", "\\1\\3\\2"},
    {"^([0-9]{1,2}:[0-9:]+(?: [ap]m)?) (.*[-/. ][0-9]{2,4})$", "\\2 \\1"},
};

enum {
    HOUR = 60 * 60,
    MILLISECONDS = 1000,
    MOST_REMEMBERED = 1 << 16,
    START_OF_2000 = 946684800,
    START_OF_2020 = 1577836800,
};

/* ---- Plain spelling. */

static GRegex *compile(const char *pattern) {
    return alloc_required(g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL));
}

static gboolean translate_month(const GMatchInfo *match, GString *result, void *unused) {
    (void)unused;
    g_auto(GStrv) pieces = g_match_info_fetch_all(match);
    const char *month = month_in_english(pieces[1]);
    if (month)
        g_string_append_printf(result, " %s ", month);
    else
        g_string_append(result, pieces[0]);
    return false;
}

/* For the caller to free. Empty if it is no text, or too long for a time. */
static char *spelt_plainly(const char *text) {
    static GRegex *word, *compiled[COUNT_OF(rewritings)];
    if (!word) {
        word = compile("[-/. ]*(\\p{L}{3,})[-/.]* ?");
        for (size_t i = 0; i < COUNT_OF(rewritings); i++)
            compiled[i] = compile(rewritings[i][0]);
    }
    g_autofree char *plain = NULL;
    if (strlen(text) < MOST_TIME_BYTES && g_utf8_validate(text, -1, NULL))
        plain = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    for (size_t i = 0; plain && i < COUNT_OF(rewritings); i++) {
        g_autofree char *before = g_strstrip(plain);
        plain = g_regex_replace(compiled[i], before, -1, 0, rewritings[i][1], 0, NULL);
    }
    g_autofree char *translated = NULL;
    if (plain)
        translated = g_regex_replace_eval(word, plain, -1, 0, 0, translate_month, NULL, NULL);
    if (!translated || strlen(translated) >= MOST_TIME_BYTES)
        return alloc_string("");
    return alloc_string(g_strstrip(translated));
}

/* ---- One pattern. */

typedef enum {
    FIT_NONE,
    FIT_SHAPE, /* but the calendar has no such thing */
    FIT_WHOLE,
} Fit;

typedef struct {
    Fit fit;
    time_t seconds;
    const UChar *rest; /* with no space before it */
} Reading;

static UDateFormat *format_for(const UChar *pattern) {
    static UDateFormat *format;
    if (!format) {
        UErrorCode status = U_ZERO_ERROR;
        format = alloc_required(
            udat_open(UDAT_PATTERN, UDAT_PATTERN, "en_US_POSIX", u"UTC", -1, pattern, -1, &status));
        udat_setLenient(format, false);
        udat_set2DigitYearStart(format, (UDate)START_OF_2000 * MILLISECONDS, &status);
    }
    udat_applyPattern(format, false, pattern, -1);
    return format;
}

static bool can_end_before(const UChar *next) {
    bool splits_number = u_isdigit(next[-1]) && u_isdigit(*next);
    bool splits_word = u_isULowercase(u_tolower(next[-1])) && u_isalpha(*next);
    return !splits_number && !splits_word && *next != u':';
}

static Reading read_by(const UChar *pattern, const UChar *text) {
    static UCalendar *calendar;
    UErrorCode status = U_ZERO_ERROR;
    UDateFormat *format = format_for(pattern);
    if (!calendar)
        calendar = alloc_required(ucal_clone(udat_getCalendar(format), &status));
    ucal_clear(calendar);
    int32_t length = 0;
    udat_parseCalendar(format, calendar, text, -1, &length, &status);
    if (U_FAILURE(status) || length <= 0 || !can_end_before(text + length))
        return (Reading){FIT_NONE, -1, text};
    Reading reading = {FIT_SHAPE, -1, text + length + u_strspn(text + length, u" ")};
    UDate instant = ucal_getMillis(calendar, &status);
    if (U_SUCCESS(status) && instant >= 0 && ucal_get(calendar, UCAL_YEAR, &status) <= 9999) {
        reading.fit = FIT_WHOLE;
        reading.seconds = (time_t)(instant / MILLISECONDS);
    }
    return reading;
}

/* ICU would take "21.5" for 21:05. So a reading counts only if writing it with the same pattern
 * gives the same text again, apart from a leading 0. */
static Reading read_exactly_by(const UChar *pattern, const UChar *text) {
    /* ICU is slow to find that a pattern with no separators does not fit. */
    bool is_run_together = u_strpbrk(pattern, u"-/:.'") == NULL;
    if (is_run_together && u_strspn(text, u"0123456789") < u_strlen(pattern) - 1)
        return (Reading){FIT_NONE, -1, text};
    Reading reading = read_by(pattern, text);
    UChar written[MOST_TIME_BYTES] = u"0";
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = udat_format(format_for(pattern), (UDate)reading.seconds * MILLISECONDS,
                                 written + 1, COUNT_OF(written) - 1, NULL, &status);
    bool is_same = u_strncmp(text, written + 1, length) == 0;
    bool is_same_with_zero = u_strncmp(text, written, length + 1) == 0;
    if (reading.fit == FIT_WHOLE && (is_same || is_same_with_zero))
        return reading;
    return (Reading){FIT_NONE, -1, text};
}

/* ---- The pieces. Each function returns the text that follows its own. */

static Reading read_day(const UChar *pattern, const UChar *text) {
    if (!u_strstr(pattern, u"dd"))
        return read_by(pattern, text);
    Reading reading = read_exactly_by(pattern, text);
    /* In 01/02/03, the first number is hardly a year. */
    bool starts_with_short_year = !u_strstr(pattern, u"yyyy");
    if (starts_with_short_year && reading.seconds < START_OF_2020)
        return (Reading){FIT_NONE, -1, text};
    return reading;
}

static const UChar *read_date(const UChar *text, WrittenTime *time) {
    const UChar *rest = NULL;
    for (size_t i = 0; i < COUNT_OF(dates) && !rest; i++)
        for (size_t order = 0; order < DATE_ORDERS && dates[i][order]; order++) {
            Reading reading = read_day(dates[i][order], text);
            time->has_date |= reading.fit != FIT_NONE;
            if (reading.fit != FIT_WHOLE)
                continue;
            time->days[order] = reading.seconds;
            time->has_choice = dates[i][1] != NULL;
            rest = reading.rest;
        }
    return rest;
}

static const UChar *read_clock(const UChar *text, WrittenTime *time) {
    Reading clock = {FIT_NONE};
    for (size_t i = 0; i < COUNT_OF(clocks) && clock.fit == FIT_NONE; i++) {
        clock = read_exactly_by(clocks[i], text);
        time->has_seconds = clock.fit != FIT_NONE && u_strchr(clocks[i], u's');
    }
    bool is_bare_hour = clock.fit == FIT_NONE;
    if (is_bare_hour)
        clock = read_exactly_by(u"H", text);
    Reading half = read_by(u"a", clock.rest); /* AM or PM */
    bool is_marked = *clock.rest == u'h';
    if (clock.fit == FIT_NONE || (is_bare_hour && !is_marked && half.fit == FIT_NONE))
        return text;
    time->has_clock = true;
    time->clock = (int)clock.seconds;
    if (half.fit == FIT_NONE)
        return clock.rest + is_marked;
    if (clock.seconds < HOUR || clock.seconds >= 13 * HOUR)
        time->clock = -1;
    else
        time->clock = (int)(half.seconds + clock.seconds % (12 * HOUR));
    return half.rest;
}

/* The brackets are the zone's own in "(Eastern Time)", and a remark in "+02:00[Europe/Paris]". */
static void read_zone(const UChar *text, WrittenTime *time) {
    UErrorCode status = U_ZERO_ERROR;
    char rest[MOST_TIME_BYTES];
    u_strToUTF8(rest, sizeof rest, NULL, text, -1, &status);
    g_auto(GStrv) pieces = g_strsplit_set(rest, "([])", -1);
    const char *zone = rest;
    if (g_strv_length(pieces) >= 3 && !*pieces[g_strv_length(pieces) - 1])
        zone = *pieces[0] ? g_strstrip(pieces[0]) : pieces[1];
    SET_FIELD(time->zone, "%s", zone);
}

static WrittenTime read_time(const char *text) {
    WrittenTime time = {.days = {-1, -1, -1}};
    g_autofree char *plain = spelt_plainly(text);
    g_autofree UChar *start = alloc_required(g_utf8_to_utf16(plain, -1, NULL, NULL, NULL));
    const UChar *rest = read_date(start, &time);
    const UChar *after_word = start + u_strcspn(start, u" 0123456789");
    if (!rest && *after_word == u' ') /* that word may be a weekday */
        rest = read_date(after_word + 1, &time);
    if (!rest)
        rest = start;
    UErrorCode status = U_ZERO_ERROR;
    u_strToUTF8(time.after_date, sizeof time.after_date, NULL, rest, -1, &status);
    read_zone(read_clock(rest, &time), &time);
    return time;
}

WrittenTime time_patterns_read(const char *text) {
    /* A class asks about each time often, and about its deadline for each student. */
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new_full(g_str_hash, g_str_equal, free, free);
    if (g_hash_table_size(known) == MOST_REMEMBERED)
        g_hash_table_remove_all(known);
    if (!g_hash_table_contains(known, text)) {
        WrittenTime time = read_time(text);
        g_hash_table_insert(known, alloc_string(text), g_memdup2(&time, sizeof time));
    }
    return *(const WrittenTime *)g_hash_table_lookup(known, text);
}
