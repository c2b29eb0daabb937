/* Typed values from a YAML file. The reader keeps the first mistake, with its line, and goes on
 * with harmless values, so a caller checks once, on closing. A null node is an absent value. */
#ifndef COURSE_YAML_READER_H
#define COURSE_YAML_READER_H

#include <yaml.h>

#include "system/files.h"

typedef struct {
    Path path;
    yaml_document_t document;
    bool failed;
    Error error;
} YamlReader;

bool reader_open(YamlReader *reader, const char *path, Error *error);
/* False, with the first mistake, if there was one. */
bool reader_close(YamlReader *reader, Error *error);
void reader_fail(YamlReader *reader, const yaml_node_t *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

unsigned reader_line(const yaml_node_t *node);

const yaml_node_t *reader_root(YamlReader *reader);
/* The root of a file that must say `format: 1`, and have only these keys. */
const yaml_node_t *reader_versioned_root(YamlReader *reader, const char *const *keys);
const yaml_node_t *reader_optional(YamlReader *reader, const yaml_node_t *map, const char *key);
const yaml_node_t *reader_required(YamlReader *reader, const yaml_node_t *map, const char *key);
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* A misspelt or repeated key would change grades silently, so each is a mistake. */
void reader_expect_keys(YamlReader *reader, const yaml_node_t *map, const char *const *keys);

size_t reader_length(YamlReader *reader, const yaml_node_t *list);
const yaml_node_t *reader_item(YamlReader *reader, const yaml_node_t *list, size_t index);

const char *reader_string(YamlReader *reader, const yaml_node_t *node);
Strings reader_strings(YamlReader *reader, const yaml_node_t *list);
/* From 0 to a million. */
double reader_number(YamlReader *reader, const yaml_node_t *node, double if_absent);

#endif
