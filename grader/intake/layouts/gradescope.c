/* Gradescope: a folder submission_<id> for each, and one YAML file that says whose it is. That file
 * holds every attempt's results too, so it is read as a stream. */
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "intake/attempts.h"
#include "intake/kinds.h"
#include "system/encoding.h"
#include "system/fields.h"

/* submission_1: {:created_at: ..., :submitters: [{:name: ...}]} */
enum {
    DEPTH_SUBMISSIONS = 1,
    DEPTH_FACTS,
    DEPTH_SUBMITTER = 4,
};

typedef struct {
    Attempts *attempts;
    size_t depth;
    struct {
        bool is_map, has_key;
        char key[128];
    } levels[DEPTH_SUBMITTER + 1];
    char name[256], sid[256], email[256];
    json_t *anchors;
} Reader;

static bool is_at(const Reader *reader, size_t depth, const char *key) {
    return reader->depth >= depth && strcmp(reader->levels[depth].key, key) == 0;
}

static Attempt *current(Reader *reader) {
    return attempts_get(reader->attempts, reader->levels[DEPTH_SUBMISSIONS].key, NULL, NULL);
}

static void take_value(Reader *reader, const char *value) {
    if (reader->depth == DEPTH_FACTS && is_at(reader, DEPTH_FACTS, ":created_at"))
        field_set_text(current(reader)->facts, "time", value);
    if (reader->depth != DEPTH_SUBMITTER || !is_at(reader, DEPTH_FACTS, ":submitters"))
        return;
    if (is_at(reader, DEPTH_SUBMITTER, ":name"))
        SET_FIELD(reader->name, "%s", value);
    if (is_at(reader, DEPTH_SUBMITTER, ":sid"))
        SET_FIELD(reader->sid, "%s", value);
    if (is_at(reader, DEPTH_SUBMITTER, ":email"))
        SET_FIELD(reader->email, "%s", value);
}

static void take_scalar(Reader *reader, const char *value) {
    if (reader->depth > DEPTH_SUBMITTER || !reader->levels[reader->depth].is_map)
        return;
    if (reader->levels[reader->depth].has_key)
        take_value(reader, value);
    else
        SET_FIELD(reader->levels[reader->depth].key, "%s", value);
    reader->levels[reader->depth].has_key ^= true;
}

static const char *submitter_id(const Reader *reader) {
    if (*reader->sid)
        return reader->sid;
    return *reader->email ? reader->email : reader->name;
}

static void close_level(Reader *reader) {
    if (reader->depth == DEPTH_SUBMITTER && is_at(reader, DEPTH_FACTS, ":submitters")) {
        const char *id = submitter_id(reader);
        if (*id)
            attempt_add_submitter(current(reader), id, reader->name, reader->email);
        *reader->name = *reader->sid = *reader->email = '\0';
    }
    reader->depth--;
    if (reader->depth <= DEPTH_SUBMITTER)
        reader->levels[reader->depth].has_key = false;
}

static void take_event(Reader *reader, const yaml_event_t *event) {
    if (event->type == YAML_MAPPING_START_EVENT || event->type == YAML_SEQUENCE_START_EVENT) {
        reader->depth++;
        if (reader->depth <= DEPTH_SUBMITTER) {
            memset(&reader->levels[reader->depth], 0, sizeof reader->levels[0]);
            reader->levels[reader->depth].is_map = event->type == YAML_MAPPING_START_EVENT;
        }
    } else if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT) {
        close_level(reader);
    } else if (event->type == YAML_SCALAR_EVENT) {
        const char *value = (const char *)event->data.scalar.value;
        if (event->data.scalar.plain_implicit && (!strcmp(value, "null") || !strcmp(value, "~")))
            value = "";
        if (event->data.scalar.anchor)
            field_set_text(reader->anchors, (const char *)event->data.scalar.anchor, value);
        take_scalar(reader, value);
    } else if (event->type == YAML_ALIAS_EVENT) {
        const json_t *value =
            json_object_get(reader->anchors, (const char *)event->data.alias.anchor);
        take_scalar(reader, value ? json_string_value(value) : "");
    }
}

static void parse(Attempts *attempts, char *text) {
    /* A stray end-of-document line can stand between entries. */
    for (char *mark = strstr(text, "\n...\n"); mark; mark = strstr(mark, "\n...\n"))
        mark[1] = '#';
    Reader reader = {.attempts = attempts, .anchors = json_object()};
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    yaml_event_t event;
    for (bool ended = false; !ended && yaml_parser_parse(&parser, &event);
         yaml_event_delete(&event)) {
        take_event(&reader, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
    }
    if (parser.error)
        SET_FIELD(attempts->fault.message, GRADESCOPE_METADATA ":%zu: %s",
                  parser.problem_mark.line + 1, parser.problem ? parser.problem : "not YAML");
    yaml_parser_delete(&parser);
    json_decref(reader.anchors);
}

static bool read_metadata(Attempts *attempts) {
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        if (strcmp(attempts_name(attempts, i), GRADESCOPE_METADATA) != 0)
            continue;
        Text saved = {0};
        const char *problem =
            listing_load(attempts->listing, &attempts->listing->members.items[i], &saved);
        char *text = problem ? NULL : encoding_clean(text_string(&saved), saved.length);
        text_free(&saved);
        if (text)
            parse(attempts, text);
        else
            SET_FIELD(attempts->fault.message, GRADESCOPE_METADATA " %s",
                      problem ? problem : "is not text");
        free(text);
        attempts_claim(attempts, i, NULL, "");
        return true;
    }
    return false;
}

void layout_read_gradescope(Attempts *attempts) {
    if (!read_metadata(attempts))
        return;
    for (size_t i = 0; i < attempts->listing->members.count; i++) {
        const char *name = attempts_name(attempts, i), *slash = strchr(name, '/');
        if (!slash || !text_starts_with(name, "submission_"))
            continue;
        Path folder = path_format("%.*s", (int)(slash - name), name);
        attempts_claim(attempts, i, attempts_get(attempts, folder.text, NULL, NULL), slash + 1);
    }
    const char *folder;
    json_t *place;
    json_object_foreach(attempts->index, folder, place) {
        Attempt *attempt = &attempts->list.items[json_integer_value(place)];
        if (attempt->files.count == 0)
            field_set_text(attempt->facts, "problem",
                           "the export lists it, but has no files of it");
        if (field_length(attempt->facts, "submitters") > 0)
            continue;
        attempt_add_submitter(attempt, folder, NULL, NULL);
        field_set_text(attempt->facts, "problem", GRADESCOPE_METADATA " does not say whose it is");
    }
}
