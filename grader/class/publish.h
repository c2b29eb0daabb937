/* Writes a results folder's views, and removes those that no longer belong. See docs/formats.md. */
#ifndef CLASS_PUBLISH_H
#define CLASS_PUBLISH_H

#include "class/store.h"

/* `entries` and `gradebook` are in step. */
bool publish(const Store *store, const json_t *entries, const json_t *gradebook, Error *error);
/* Appends a student's page, with the source of the entry's hand-in. */
bool publish_page(Text *page, const Store *store, const json_t *entry, const json_t *record,
                  Error *error);

#endif
