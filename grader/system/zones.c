#include "system/zones.h"

#include <stdlib.h>
#include <string.h>

#include "system/files.h"

enum {
    HOUR = 60 * 60,
    DAY = 24 * HOUR,
};

static const char *database(void) {
    const char *folder = getenv("TZDIR");
    return folder ? folder : "/usr/share/zoneinfo";
}

bool zone_exists(const char *zone) {
    Path path = path_join(database(), zone);
    return g_ascii_isupper(*zone) && !strstr(zone, "..") && path_exists(path.text) &&
           !path_is_folder(path.text);
}

GTimeZone *zone_named(const char *name) {
    static GHashTable *zones;
    if (!zones)
        zones = g_hash_table_new(g_str_hash, g_str_equal);
    if (!name)
        name = "UTC";
    if (!g_hash_table_contains(zones, name))
        g_hash_table_insert(zones, alloc_string(name), g_time_zone_new_identifier(name));
    return g_hash_table_lookup(zones, name);
}

static int interval_at(GTimeZone *zone, gint64 instant) {
    return g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, instant);
}

static long offset_at(GTimeZone *zone, gint64 instant) {
    return g_time_zone_get_offset(zone, interval_at(zone, instant));
}

gint64 zone_instant(GTimeZone *zone, gint64 local, bool latest) {
    long before = offset_at(zone, local - DAY), after = offset_at(zone, local + DAY);
    bool fits_before = offset_at(zone, local - before) == before;
    bool fits_after = offset_at(zone, local - after) == after;
    /* In the hour that is skipped in spring, neither fits. */
    if (fits_after && (latest || !fits_before))
        return local - after;
    return local - before;
}

/* ---- Abbreviations. The database says where each is used, and several have two meanings. */

typedef struct {
    bool is_known, is_ambiguous;
    long offset;
} Meaning;

/* Looks at four dates a season apart, so as to meet both the summer and the winter abbreviation. */
static void add_meaning(Meaning *meaning, GTimeZone *zone, const char *abbreviation, gint64 local) {
    for (int season = -1; zone && season <= 2; season++) {
        int interval = interval_at(zone, local + (gint64)season * 91 * DAY);
        if (strcasecmp(g_time_zone_get_abbreviation(zone, interval), abbreviation) != 0)
            continue;
        long offset = g_time_zone_get_offset(zone, interval);
        meaning->is_ambiguous |= meaning->is_known && meaning->offset != offset;
        meaning->is_known = true;
        meaning->offset = offset;
    }
}

/* The third column of this table names every zone. */
static const Strings *all_zones(void) {
    static Strings names;
    if (names.count > 0)
        return &names;
    Text table = {0};
    Error ignored;
    file_read(path_join(database(), "zone1970.tab").text, SIZE_MAX, &table, &ignored);
    Strings lines = strings_split(text_string(&table), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        Strings cells = strings_split(lines.items[i], '\t');
        if (*lines.items[i] != '#' && cells.count > 2)
            STRINGS_ADD(&names, cells.items[2]);
        strings_free(&cells);
    }
    strings_free(&lines);
    text_free(&table);
    return &names;
}

static Meaning meaning_under(const char *prefix, const char *abbreviation, gint64 local) {
    Meaning meaning = {0};
    const Strings *names = all_zones();
    for (size_t i = 0; i < names->count; i++)
        if (text_starts_with(names->items[i], prefix))
            add_meaning(&meaning, zone_named(names->items[i]), abbreviation, local);
    return meaning;
}

/* In the home zone, else on its continent, else anywhere. */
static Meaning meaning_of(const char *abbreviation, gint64 local, const char *home) {
    Meaning meaning = {0};
    if (home)
        add_meaning(&meaning, zone_named(home), abbreviation, local);
    if (!meaning.is_known && home && strchr(home, '/'))
        meaning = meaning_under(path_parent(home).text, abbreviation, local);
    return meaning.is_known ? meaning : meaning_under("", abbreviation, local);
}

/* Everyday names that the database lacks. */
static const char *database_name(const char *text) {
    static const struct {
        const char *everyday, *name;
    } names[] = {{"Z", "UTC"},
                 {"UT", "UTC"},
                 {"GMT", "UTC"},
                 {"MEZ", "CET"},
                 {"MESZ", "CEST"},
                 {"ET", "America/New_York"},
                 {"Eastern", "America/New_York"},
                 {"CT", "America/Chicago"},
                 {"Central", "America/Chicago"},
                 {"MT", "America/Denver"},
                 {"Mountain", "America/Denver"},
                 {"PT", "America/Los_Angeles"},
                 {"Pacific", "America/Los_Angeles"},
                 {"Central European", "Europe/Paris"}};
    static const char *const endings[] = {"", " Time", " Standard Time", " Daylight Time",
                                          " Summer Time"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t length = strlen(names[i].everyday);
        for (size_t j = 0; j < COUNT_OF(endings); j++)
            if (strncasecmp(text, names[i].everyday, length) == 0 &&
                strcasecmp(text + length, endings[j]) == 0)
                return names[i].name;
    }
    return text;
}

static bool read_offset(const char *text, long *offset) {
    static GRegex *form;
    if (!form)
        form = g_regex_new("^(?:UTC|GMT)? ?([-+])(0?[0-9]|1[0-4])(?::?([0-5][0-9]))?(?: [A-Z]+)?$",
                           G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) pieces = g_regex_split(form, text, 0);
    if (g_strv_length(pieces) < 4)
        return false;
    *offset = strtol(pieces[2], NULL, 10) * HOUR + strtol(pieces[3], NULL, 10) * 60;
    if (*pieces[1] == '-')
        *offset = -*offset;
    return true;
}

bool zone_offset(const char *text, gint64 local, const char *home, bool takes_any_meaning,
                 long *offset, Error *error) {
    const char *name = database_name(text);
    *offset = 0;
    if (strcasecmp(name, "UTC") == 0 || read_offset(name, offset))
        return true;
    if (strchr(name, '/') && zone_exists(name) && zone_named(name)) {
        *offset = local - zone_instant(zone_named(name), local, false);
        return true;
    }
    Meaning meaning = meaning_of(name, local, home);
    *offset = meaning.offset;
    if (!meaning.is_known)
        return error_set(error, "`%s` is no time of day or time zone", text);
    return !meaning.is_ambiguous || takes_any_meaning ||
           error_set(error, "the zone `%s` has more than one meaning", text);
}
