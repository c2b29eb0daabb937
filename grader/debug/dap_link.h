/* The Debug Adapter Protocol's messages: JSON, each after a Content-Length header. */
#ifndef DEBUG_DAP_LINK_H
#define DEBUG_DAP_LINK_H

#include <jansson.h>

#include "support/text.h"

/* Set the two descriptors, and zero the rest. */
typedef struct {
    int input, output;
    Text received;
    json_int_t sent;
    bool has_ended; /* the client has gone, or has sent a header that cannot be read */
    bool counts_lines_from_0, counts_columns_from_0;
} DapLink;

/* The next request, for the caller to release. Null once the link has ended, or if `waits` is false
 * and no whole request has come. A message that is not a request is ignored. */
json_t *dap_receive(DapLink *link, bool waits);
/* These two take over the body, which may be null. */
void dap_respond(DapLink *link, const json_t *request, json_t *body);
void dap_send_event(DapLink *link, const char *event, json_t *body);
void dap_refuse(DapLink *link, const json_t *request, const char *why);
/* `category` is "console", "stdout" or "stderr". */
void dap_send_output(DapLink *link, const char *category, const char *bytes, size_t size);
void dap_link_free(DapLink *link);

#endif
