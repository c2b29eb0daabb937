#include "debug/dap_link.h"

#include <errno.h>
#include <glib.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "system/fields.h"
#include "system/utf8.h"

#define HEADER_END "\r\n\r\n"
#define LENGTH_FIELD "Content-Length:"

enum {
    LONGEST_HEADER = 1024,
    LONGEST_MESSAGE = 16 << 20,
};

/* ---- Sending. */

static void send_message(DapLink *link, json_t *message) {
    json_object_set_new(message, "seq", json_integer(++link->sent));
    char *json = json_dumps(message, JSON_COMPACT);
    Text framed = {0};
    text_format(&framed, LENGTH_FIELD " %zu" HEADER_END "%s", strlen(json), json);
    for (size_t done = 0; done < framed.length;) {
        ssize_t written = write(link->output, framed.data + done, framed.length - done);
        if (written < 0 && errno != EINTR) {
            link->has_ended = true;
            break;
        }
        done += (size_t)MAX_OF(written, 0);
    }
    text_free(&framed);
    free(json);
    json_decref(message);
}

static json_t *response_to(const json_t *request, bool is_success, json_t *body) {
    return json_pack("{ss sI sb ss so*}", "type", "response", "request_seq",
                     json_integer_value(json_object_get(request, "seq")), "success", is_success,
                     "command", field_text(request, "command"), "body", body);
}

void dap_respond(DapLink *link, const json_t *request, json_t *body) {
    send_message(link, response_to(request, true, body));
}

void dap_refuse(DapLink *link, const json_t *request, const char *why) {
    json_t *response = response_to(request, false, json_object());
    json_object_set_new(response, "message", utf8_json(why));
    send_message(link, response);
}

void dap_send_event(DapLink *link, const char *event, json_t *body) {
    send_message(link, json_pack("{ss ss so*}", "type", "event", "event", event, "body", body));
}

void dap_send_output(DapLink *link, const char *category, const char *bytes, size_t size) {
    if (size > 0)
        dap_send_event(
            link, "output",
            json_pack("{ss so}", "category", category, "output", utf8_json_bytes(bytes, size)));
}

/* ---- Receiving. */

/* With no length there is no telling where the next message starts. */
static void end_for_bad_header(DapLink *link) {
    const char *why = "The debugger got a message with no usable Content-Length, and has ended.\n";
    dap_send_output(link, "stderr", why, strlen(why));
    link->has_ended = true;
    text_free(&link->received);
}

static bool read_length(const char *header, size_t size, size_t *length) {
    char *copy = g_strndup(header, size);
    char **fields = g_strsplit(copy, "\r\n", -1);
    guint64 number = 0;
    bool is_found = false;
    for (char **field = fields; *field && !is_found; field++)
        is_found = g_ascii_strncasecmp(*field, LENGTH_FIELD, strlen(LENGTH_FIELD)) == 0 &&
                   g_ascii_string_to_unsigned(g_strstrip(*field + strlen(LENGTH_FIELD)), 10, 0,
                                              LONGEST_MESSAGE, &number, NULL);
    g_strfreev(fields);
    g_free(copy);
    *length = number;
    return is_found;
}

/* False until a whole message has come. `message` is null if that is not JSON. */
static bool take_message(DapLink *link, json_t **message) {
    Text *received = &link->received;
    const char *start = text_string(received);
    const char *end = memmem(start, MIN_OF(received->length, (size_t)LONGEST_HEADER), HEADER_END,
                             strlen(HEADER_END));
    if (!end && received->length < LONGEST_HEADER)
        return false;
    size_t length = 0;
    if (!end || !read_length(start, (size_t)(end - start), &length)) {
        end_for_bad_header(link);
        return false;
    }
    size_t header = (size_t)(end - start) + strlen(HEADER_END);
    if (received->length < header + length)
        return false;
    *message = json_loadb(start + header, length, 0, NULL);
    received->length -= header + length;
    memmove(received->data, start + header + length, received->length + 1);
    return true;
}

static bool read_more(DapLink *link, bool waits) {
    if (link->has_ended || (!waits && poll(&(struct pollfd){link->input, POLLIN}, 1, 0) <= 0))
        return false;
    char bytes[1 << 14];
    ssize_t size = read(link->input, bytes, sizeof bytes);
    if (size > 0)
        text_append(&link->received, bytes, (size_t)size);
    else if (size == 0 || errno != EINTR)
        link->has_ended = true;
    return !link->has_ended;
}

json_t *dap_receive(DapLink *link, bool waits) {
    for (;;) {
        json_t *message = NULL;
        if (!take_message(link, &message)) {
            if (!read_more(link, waits))
                return NULL;
            continue;
        }
        if (field_equals(message, "type", "request"))
            return message;
        const char *why = "The debugger has ignored a message that is not JSON.\n";
        if (!message)
            dap_send_output(link, "stderr", why, strlen(why));
        json_decref(message);
    }
}

void dap_link_free(DapLink *link) {
    text_free(&link->received);
}
