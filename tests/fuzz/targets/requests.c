/* What a program sends to the device. Each line of the input is a request: its operation, by
 * name or number, and then words such as "size=64". A value is a number, or "$2" for the answer to
 * the request on line 2, from 0, and perhaps "+" and a number after that.
 *
 * A thread plays the program. It carries out the device's orders, unless a request has "deaf=1":
 * then its next line is sent in place of the first REQUEST_DONE. */
#include <pthread.h>
#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "target.h"
#include "vgpu/device/device.h"
#include "vgpu/device/services.h"

enum {
    MOST_LINES = 64,
    MOST_ORDERS = 300,
    MEMORY_BYTES = 8 << 20,
};

static const char CODE[] =
    ".global .align 4 .b8 table[64]; .global .attribute(.managed) .align 4 .b8 both[64];"
    ".entry fill(.param .u64 to, .param .u64 step) { .reg .b32 %t; .reg .b64 %at, %step;"
    "  ld.param.u64 %at, [to]; ld.param.u64 %step, [step]; mov.u32 %t, %tid.x;"
    "  mad.wide.u32 %at, %t, 4, %at; st.u32 [%at], %t; add.u64 %at, %at, %step;"
    "  ld.u32 %t, [%at]; }";

typedef struct {
    Request request;
    uint64_t parameters[2];
    HostAccess access;
    HostCrash crash;
    uint64_t is_deaf, name;
} Line;

#define FIELD(name, member)                                                                        \
    { name "=", offsetof(Line, member), sizeof(((Line *)0)->member) }

static const struct {
    const char *name;
    size_t offset, size;
} fields[] = {
    FIELD("refusal", request.refusal),
    FIELD("ordinal", request.ordinal),
    FIELD("flags", request.flags),
    FIELD("setting", request.setting),
    FIELD("value", request.value),
    FIELD("address", request.address),
    FIELD("size", request.size),
    FIELD("function", request.function),
    FIELD("stream", request.stream),
    FIELD("handle", request.handle),
    FIELD("second", request.second_handle),
    FIELD("thread", request.thread),
    FIELD("gpu", request.gpu),
    FIELD("graph", request.node.graph),
    FIELD("node", request.node.handle),
    FIELD("list", request.node.nodes),
    FIELD("count", request.node.count),
    FIELD("exec", request.node.is_in_executable),
    FIELD("type", request.node.type),
    FIELD("form", request.node.form),
    FIELD("peers", request.copy.is_between_peers),
    FIELD("side", request.side.type),
    FIELD("blocks", request.launch.blocks.x),
    FIELD("by", request.launch.blocks.y),
    FIELD("bz", request.launch.blocks.z),
    FIELD("threads", request.launch.threads.x),
    FIELD("ty", request.launch.threads.y),
    FIELD("tz", request.launch.threads.z),
    FIELD("bytes", request.extent.width),
    FIELD("rows", request.extent.height),
    FIELD("slices", request.extent.depth),
    FIELD("to", request.copy.box.dstPtr.ptr),
    FIELD("tp", request.copy.box.dstPtr.pitch),
    FIELD("ts", request.copy.box.dstPtr.ysize),
    FIELD("tx", request.copy.box.dstPos.x),
    FIELD("from", request.copy.box.srcPtr.ptr),
    FIELD("fp", request.copy.box.srcPtr.pitch),
    FIELD("fs", request.copy.box.srcPtr.ysize),
    FIELD("fz", request.copy.box.srcPos.z),
    FIELD("w", request.copy.box.extent.width),
    FIELD("h", request.copy.box.extent.height),
    FIELD("d", request.copy.box.extent.depth),
    FIELD("kind", request.copy.box.kind),
    FIELD("async", request.copy.is_async),
    FIELD("room", request.copy.to_room),
    FIELD("p", parameters[0]),
    FIELD("q", parameters[1]),
    FIELD("touch", access.address),
    FIELD("span", access.size),
    FIELD("write", access.is_write),
    FIELD("signal", crash.signal),
    FIELD("fault", crash.address),
    FIELD("deaf", is_deaf),
    FIELD("name", name),
};

typedef struct {
    char *lines[MOST_LINES];
    size_t count;
    int link;
    Mailbox *mailbox;
    uint64_t answers[MOST_LINES];
    size_t orders;
} Player;

static void require(bool promise) {
    if (!promise)
        abort();
}

/* Seeds use names, so that they keep their meaning when an operation is added. */
static uint32_t operation_of(const char *text) {
    static const char *const names[] = {OPERATION_NAMES};
    _Static_assert(COUNT_OF(names) == REQUEST_COUNT + 1, "the names are read from request.h");
    size_t length = strcspn(text, " ");
    for (uint32_t i = 0; i < REQUEST_COUNT; i++)
        if (strlen(names[i]) == length && text_starts_with(text, names[i]))
            return i;
    return (uint32_t)strtoul(text, NULL, 10);
}

static uint64_t value_of(const Player *player, const char *text) {
    if (*text >= 'A' && *text <= 'Z')
        return operation_of(text);
    char *rest = (char *)text;
    uint64_t value = 0;
    if (*rest == '$')
        value = player->answers[strtoul(rest + 1, &rest, 10) % MOST_LINES];
    return value + strtoull(rest, NULL, 0);
}

/* The device would be right to spend long on these, and much memory. */
static void shrink(Request *request) {
    struct cudaExtent *extent = &request->copy.box.extent;
    double volume = (double)extent->width * (double)extent->height * (double)extent->depth;
    if (volume > MEMORY_BYTES && volume < 0x1p53)
        *extent =
            (struct cudaExtent){extent->width % 4096, extent->height % 32, extent->depth % 32};
    if (request->operation == REQUEST_REGISTER || request->operation == REQUEST_LOAD_MODULE)
        request->size %= MEMORY_BYTES;
}

static Line read_line(const Player *player, const char *text) {
    Line line = {.request.operation = operation_of(text)};
    for (const char *word = strchr(text, ' '); word; word = strchr(word + 1, ' ')) {
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            if (!text_starts_with(word + 1, fields[i].name))
                continue;
            uint64_t value = value_of(player, word + 1 + strlen(fields[i].name));
            memcpy((char *)&line + fields[i].offset, &value, fields[i].size);
        }
    }
    shrink(&line.request);
    return line;
}

static void fill_mailbox(Mailbox *mailbox, Line *line) {
    static const char *const names[] = {"fill", "table", "both"};
    memcpy(mailbox->buffer, line->parameters, sizeof line->parameters);
    if (line->name) {
        const char *name = names[(line->name - 1) % COUNT_OF(names)];
        line->request.size = strlen(name);
        memcpy(mailbox->buffer, name, line->request.size);
    }
    mailbox->accesses[0] = line->access;
    mailbox->access_count = line->access.size > 0;
    mailbox->crash = line->crash;
}

/* False once the device has gone. */
static bool await_reply(Player *player, const Line *line, uint64_t *answer) {
    Order order;
    while (player->orders++ < MOST_ORDERS && wire_read(player->link, &order, sizeof order)) {
        bool uses_buffer = order.kind == ORDER_READ || order.kind == ORDER_WRITE;
        require(!uses_buffer || order.size * order.rows <= MAILBOX_BUFFER_BYTES);
        if (order.kind == ORDER_REPLY)
            memcpy(answer, player->mailbox->buffer, MIN_OF(order.size, sizeof *answer));
        if (order.kind == ORDER_REPLY || line->is_deaf)
            return true;
        if (order.kind == ORDER_READ && order.size == sizeof line->parameters[0])
            memcpy(player->mailbox->buffer, line->parameters, order.size); /* a list of one node */
        Request done = {REQUEST_DONE, .address = ((uint64_t)0x7f << 40) + (player->orders << 24)};
        if (!wire_write(player->link, &done, sizeof done))
            return false;
    }
    return false;
}

static void *play(void *context) {
    Player *player = context;
    bool goes_on = wire_write(player->link, "", 1);
    for (size_t i = 0; goes_on && i < player->count; i++) {
        Line line = read_line(player, player->lines[i]);
        fill_mailbox(player->mailbox, &line);
        goes_on = wire_write(player->link, &line.request, sizeof line.request) &&
                  await_reply(player, &line, &player->answers[i]);
    }
    shutdown(player->link, SHUT_RDWR);
    return NULL;
}

/* Everything that the device tells the grader must be well formed, and must end as it should. */
static void *listen_as_grader(void *context) {
    int channel = *(int *)context;
    Findings findings = {0};
    WireFinding received;
    WireHeader header = {0};
    while (header.type != WIRE_ENDED) {
        require(wire_read(channel, &header, sizeof header) && header.size <= sizeof received);
        require(wire_read(channel, &received, header.size) && header.type != WIRE_FAULT);
        require(header.type != WIRE_FINDING || wire_accept_finding(&findings, &received));
    }
    free(findings.items);
    return NULL;
}

static jmp_buf ended;

static void leave_device(int status) {
    (void)status;
    longjmp(ended, 1);
}

/* A device that ends in the middle of a request leaves the rest to its process's end. */
int leaks_are_allowed(void) __asm__("__lsan_is_turned_off");
int leaks_are_allowed(void) {
    return 1;
}

static void serve(Device *device) {
    device->executor->memory.device_bytes = DEVICE_MEMORY_BYTES - MEMORY_BYTES;
    device_configure(device, &(DeviceOptions){RUN_CHECKED, .step_limit = 100000, .gpus = 2});
    device->executor->worker.step_limit = device->options.step_limit;
    device->is_in_part = true;
    if (setjmp(ended) == 0) {
        serve_until_next_call(device);
        device_end(device, WIRE_PROGRAM_CLOSED);
    }
}

/* A path to CODE. */
static const char *code_file(void) {
    static char *path;
    if (!path) {
        int file = memfd_create("code", 0);
        require(write(file, CODE, strlen(CODE)) > 0);
        path = alloc_format("/proc/self/fd/%d", file);
    }
    return path;
}

/* There is only one file of code, so only the first line may load a module. */
static void split_lines(Player *player, char *text) {
    while (text && player->count < MOST_LINES) {
        char *line = strsep(&text, "\n");
        if (*line && (player->count == 0 || operation_of(line) != REQUEST_LOAD_MODULE))
            player->lines[player->count++] = line;
    }
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    int link[2];
    int channel[2];
    int arena = memfd_create("arena", MFD_CLOEXEC);
    require(ftruncate(arena, MEMORY_BYTES) == 0 && socketpair(AF_UNIX, SOCK_STREAM, 0, link) == 0 &&
            socketpair(AF_UNIX, SOCK_STREAM, 0, channel) == 0);
    Device *device = device_create(
        &(DeviceSetup){channel[1], link[0], arena, code_file(), .exit = leave_device});
    char *text = alloc_substring((const char *)bytes, size);
    Player player = {.link = link[1], .mailbox = device->link.mailbox};
    split_lines(&player, text);

    pthread_t program;
    pthread_t grader;
    require(pthread_create(&program, NULL, play, &player) == 0 &&
            pthread_create(&grader, NULL, listen_as_grader, &channel[0]) == 0);
    serve(device);
    close(link[0]);
    close(channel[1]);
    pthread_join(program, NULL);
    pthread_join(grader, NULL);
    device_destroy(device);
    close(link[1]);
    close(channel[0]);
    close(arena);
    free(text);
    return 0;
}
