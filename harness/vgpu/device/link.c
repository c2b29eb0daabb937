/* The conversation with the program. The program sends Requests over a socket, and the device
 * sends Orders back. The last order for a request is its reply. Before that, the device may
 * order the program to do things in its own process, such as reading its memory, and each of
 * those is answered with REQUEST_DONE. Bulk data goes through the Mailbox's buffer, in the
 * arena.
 *
 * The program can write the Mailbox at any time, so a value must be copied out before it is
 * checked. Any order may overwrite the buffer. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/clock.h"
#include "vgpu/device/link.h"
#include "vgpu/device/services.h"
#include "vgpu/device/streams.h"

void link_open(Device *device) {
    Link *link = &device->link;
    struct stat arena;
    if (fstat(device->setup.arena, &arena) != 0 || (uint64_t)arena.st_size < sizeof(Mailbox))
        report_own_fault(&device->report, "it was given no memory to share with the program");
    link->arena_bytes = (uint64_t)arena.st_size;
    void *mailbox =
        mmap(NULL, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, device->setup.arena, 0);
    if (mailbox == MAP_FAILED)
        report_own_fault(&device->report, "it cannot map the memory that it shares");
    link->mailbox = mailbox;
}

void link_close(Device *device) {
    Link *link = &device->link;
    for (size_t i = 0; i < link->blocks.count; i++)
        munmap(link->blocks.items[i].storage, link->blocks.items[i].size);
    free(link->blocks.items);
    munmap(link->mailbox, sizeof(Mailbox));
}

static _Noreturn void end_with_program(Device *device) {
    host_faults_explain(device);
    device_end(device, WIRE_PROGRAM_CLOSED);
}

/* The judge counts time against the program only while it hears that the device is waiting. */
static void await_program(Device *device) {
    Link *link = &device->link;
    struct pollfd program = {.fd = device->setup.link, .events = POLLIN};
    for (;;) {
        int left_ms = WIRE_WAITING_MS - (int)(1000 * link->unreported_wait);
        double start = clock_seconds();
        int ready = poll(&program, 1, MAX_OF(left_ms, 1));
        link->unreported_wait += MIN_OF(clock_seconds() - start, 1);
        if (ready > 0)
            return;
        if (ready == 0) {
            link->unreported_wait = 0;
            if (!wire_send(device->setup.channel, WIRE_WAITING, NULL, 0))
                device_end(device, WIRE_PROGRAM_CLOSED);
        }
    }
}

/* A piece at a time, since a program could stop in the middle of a request. */
static void receive_bytes(Device *device, void *bytes, size_t size) {
    for (char *next = bytes; size > 0;) {
        if (!device_runs_whole_program(device))
            await_program(device);
        ssize_t received = read(device->setup.link, next, size);
        if (received < 0 && errno == EINTR)
            continue;
        if (received <= 0)
            end_with_program(device);
        next += received;
        size -= (size_t)received;
    }
}

Request link_receive(Device *device) {
    char greeting;
    if (!device->link.has_greeted)
        receive_bytes(device, &greeting, sizeof greeting);
    device->link.has_greeted = true;

    Request request;
    receive_bytes(device, &request, sizeof request);
    if (request.operation >= REQUEST_COUNT || request.thread > device->threads.count)
        device_end(device, WIRE_PROGRAM_GARBLED);
    if (request.thread == device->threads.count)
        ARRAY_PUSH(device->threads, (HostThread){0});
    request.call[sizeof request.call - 1] = '\0';
    device->host_work.requests++;
    host_access_take(device, &request);
    return request;
}

/* The program reads each order before it sends again. So if the socket is full, the program is
 * not following the protocol. */
static void send_order(Device *device, const Order *order) {
    ssize_t sent = send(device->setup.link, order, sizeof *order, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN)
        end_with_program(device);
    if (sent != (ssize_t)sizeof *order)
        device_end(device, WIRE_PROGRAM_GARBLED);
}

void link_reply(Device *device, cudaError_t status, size_t answer_size) {
    send_order(device,
               &(Order){.kind = ORDER_REPLY,
                        .status = (int32_t)status,
                        .size = answer_size,
                        .has_queued_work = queue_length(device) > 0 && !queue_is_running(device),
                        .has_host_functions = events_have_host_functions(device),
                        .unwritten_low = device->downloads.unwritten.low,
                        .unwritten_high = device->downloads.unwritten.high});
}

Request link_order(Device *device, Order order) {
    send_order(device, &order);
    Request done = link_receive(device);
    if (done.operation != REQUEST_DONE)
        device_end(device, WIRE_PROGRAM_GARBLED);
    return done;
}

static void order_and_serve(Device *device, Order order) {
    send_order(device, &order);
    for (;;) {
        Request request = link_receive(device);
        if (request.operation == REQUEST_DONE)
            return;
        serve_request(device, &request);
    }
}

void link_call(Device *device, Order order) {
    order.kind = ORDER_CALL;
    order_and_serve(device, order);
}

void link_lend(Device *device) {
    order_and_serve(device, (Order){.kind = ORDER_LEND});
}

void link_order_exit(const Device *device, int status) {
    Order order = {.kind = ORDER_EXIT, .status = status};
    send(device->setup.link, &order, sizeof order, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* The rows fit in the buffer together. */
static void move_piece(Device *device, OrderKind kind, HostRows rows) {
    uint8_t *buffer = device->link.mailbox->buffer;
    for (uint64_t row = 0; kind == ORDER_WRITE && row < rows.count; row++)
        memcpy(buffer + row * rows.width, rows.own + row * rows.own_pitch, rows.width);
    link_order(device, (Order){.kind = kind,
                               .address = rows.address,
                               .size = rows.width,
                               .pitch = rows.pitch,
                               .rows = rows.count,
                               .is_lenient = rows.is_lenient});
    for (uint64_t row = 0; kind == ORDER_READ && row < rows.count; row++)
        memcpy(rows.own + row * rows.own_pitch, buffer + row * rows.width, rows.width);
    device->host_work.bytes += rows.count * rows.width;
}

static void move_rows(Device *device, OrderKind kind, HostRows rows) {
    if (rows.width == 0)
        return;
    uint64_t widest = MIN_OF(rows.width, (uint64_t)MAILBOX_BUFFER_BYTES);
    uint64_t together = MAILBOX_BUFFER_BYTES / widest;
    for (uint64_t row = 0; row < rows.count; row += together) {
        for (uint64_t column = 0; column < rows.width; column += widest) {
            HostRows piece = rows;
            piece.address += row * rows.pitch + column;
            piece.own += row * rows.own_pitch + column;
            piece.width = MIN_OF(widest, rows.width - column);
            piece.count = MIN_OF(together, rows.count - row);
            move_piece(device, kind, piece);
        }
    }
}

void link_read(Device *device, HostRows rows) {
    move_rows(device, ORDER_READ, rows);
}

void link_write(Device *device, HostRows rows) {
    move_rows(device, ORDER_WRITE, rows);
}

void link_print(Device *device, const char *text, size_t length) {
    for (size_t done = 0; done < length; done += MAILBOX_BUFFER_BYTES) {
        size_t size = MIN_OF(length - done, (size_t)MAILBOX_BUFFER_BYTES);
        memcpy(device->link.mailbox->buffer, text + done, size);
        link_order(device, (Order){.kind = ORDER_PRINT, .size = size});
        device->host_work.bytes += size;
    }
}
