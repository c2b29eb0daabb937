/* The program's side of the link to the device. protocol/request.h has the conversation: each call
 * sends a request, and carries out the device's orders until the reply comes.
 *
 * One recursive lock guards the socket and the Mailbox, so one request is open at a time. That
 * alone could deadlock. Thread A may wait in cudaDeviceSynchronize for a kernel that polls a flag,
 * while thread B needs the lock for the hook of the store that sets the flag. So the device can
 * order A to lend the lock (ORDER_LEND). While it is lent, hooks may take it, and API calls may
 * not. */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vgpu/cudart/attendant.h"
#include "vgpu/exec/memory.h"

Link device_link;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t loan_changed = PTHREAD_COND_INITIALIZER;
static bool is_lent; /* the thread whose request is open has let go, for hooks alone */
static _Thread_local unsigned times_held;

void link_lock(void) {
    if (times_held++ > 0)
        return;
    pthread_mutex_lock(&lock);
    while (is_lent)
        pthread_cond_wait(&loan_changed, &lock);
}

void link_lock_for_hook(void) {
    if (times_held++ > 0)
        return;
    if (pthread_mutex_trylock(&lock) == 0)
        return;
    device_link.mailbox->hooks_waiting++;
    pthread_mutex_lock(&lock);
    device_link.mailbox->hooks_waiting--;
    if (is_lent)
        pthread_cond_broadcast(&loan_changed);
}

void link_unlock(void) {
    if (--times_held == 0)
        pthread_mutex_unlock(&lock);
}

/* Lets go of the lock until one of the hooks that are waiting has had its turn. */
static void lend_lock(void) {
    is_lent = true;
    if (device_link.mailbox->hooks_waiting > 0)
        pthread_cond_wait(&loan_changed, &lock);
    is_lent = false;
    pthread_cond_broadcast(&loan_changed);
}

static _Noreturn void end_program(int status) {
    fflush_unlocked(stdout);
    _exit(attendant_finish(status));
}

static uint32_t own_thread_number(void) {
    static uint32_t threads_seen;
    static _Thread_local uint32_t number_from_1;
    if (number_from_1 == 0)
        number_from_1 = ++threads_seen;
    return number_from_1 - 1;
}

static void send_request(Request *request) {
    request->thread = own_thread_number();
    request->gpu = (uint32_t)thread_state.gpu;
    if (thread_state.has_own_stream && !request->stream)
        request->stream = NUMBER(cudaStreamPerThread);
    host_access_count(request);
    host_functions_tell(request);
    if (!wire_write(device_link.socket, request, sizeof *request))
        end_program(WIRE_LINK_LOST_STATUS);
}

/* A bad pointer faults here, inside the call that was given it. */
static void move_rows(const Order *order) {
    for (uint64_t row = 0; row < order->rows; row++) {
        void *own = pointer_at(order->address + row * order->pitch);
        uint8_t *shared = device_link.mailbox->buffer + row * order->size;
        if (order->kind == ORDER_READ)
            memcpy(shared, own, order->size);
        else
            memcpy(own, shared, order->size);
    }
}

/* Copies with a system call, which refuses a bad pointer where memcpy would fault. The Mailbox's
 * buffer is at offset 0 of the arena's file. */
static bool move_leniently(const Order *order) {
    void *own = pointer_at(order->address);
    if (order->kind == ORDER_READ)
        return pwrite(device_link.arena, own, order->size, 0) >= 0;
    return pread(device_link.arena, own, order->size, 0) >= 0;
}

/* Gives 0 if there is no room. */
static uint64_t map_arena(const Order *order) {
    size_t span = order->size + (size_t)2 * HOST_GAP;
    char *block = mmap(NULL, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED)
        return 0;
    char *start = block + HOST_GAP;
    if (mmap(start, order->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, device_link.arena,
             (off_t)order->offset) == MAP_FAILED) {
        munmap(block, span);
        return 0;
    }
    if (order->is_cudas)
        regions_add((Region){NUMBER(start), NUMBER(start) + order->size});
    return NUMBER(start);
}

/* The addresses stay reserved, so that a later use of them faults. */
static bool unmap_arena(const Order *order) {
    return mmap(pointer_at(order->address), order->size, PROT_NONE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED;
}

static void carry_out(const Order *order) {
    Request done = {REQUEST_DONE};
    switch (order->kind) {
    case ORDER_READ:
    case ORDER_WRITE:
        if (order->is_lenient)
            done.refusal = refuse_unless(move_leniently(order));
        else
            move_rows(order);
        break;
    case ORDER_MAP:
        done.address = map_arena(order);
        break;
    case ORDER_UNMAP:
        done.refusal = refuse_unless(unmap_arena(order));
        break;
    case ORDER_PRINT:
        fwrite(device_link.mailbox->buffer, 1, order->size, stdout);
        fflush(stdout);
        break;
    case ORDER_CALL:
        host_functions_call(order);
        break;
    case ORDER_LEND:
        lend_lock();
        break;
    default:
        end_program(order->status);
    }
    send_request(&done);
}

cudaError_t link_ask(Request *request, const char *call, void *answer, size_t answer_size) {
    if (call) {
        SET_FIELD(request->call, "%s", call);
        request->place = place_here();
        place_stand_in(NULL);
    }
    link_lock();
    send_request(request);
    Order order;
    for (;;) {
        if (!wire_read(device_link.socket, &order, sizeof order))
            end_program(WIRE_LINK_LOST_STATUS);
        if (order.kind == ORDER_REPLY)
            break;
        carry_out(&order);
    }
    device_link.requests++;
    device_link.reply = order;
    if (order.has_queued_work)
        without_hooks_watch_queue();
    if (answer)
        memcpy(answer, device_link.mailbox->buffer, MIN_OF(order.size, answer_size));
    link_unlock();
    return (cudaError_t)order.status;
}

/* Work that nobody waited for still runs, so that its mistakes are found. This was the first exit
 * handler to be registered, so it runs after the program's own destructors. */
static void finish(int status, void *owner) {
    if (NUMBER(owner) != (uint64_t)getpid())
        return; /* a child of fork() */
    link_ask(&(Request){REQUEST_FINISH}, NULL, NULL, 0);
    fflush(NULL);
    int verdict = attendant_finish(status);
    if (verdict != (status & UINT8_MAX))
        _exit(verdict);
}

/* This runs before any of the program's own code, so what goes wrong later is the program's. */
__attribute__((constructor)) static void connect_to_device(void) {
    device_link = (Link){.socket = WIRE_CHANNEL_FD, .arena = WIRE_ARENA_FD};
    if (!getenv(WIRE_ATTACHED_VARIABLE))
        attendant_start(&device_link);
    /* A program that this one starts needs a device of its own. */
    unsetenv(WIRE_ATTACHED_VARIABLE);
    fcntl(device_link.socket, F_SETFD, FD_CLOEXEC);
    fcntl(device_link.arena, F_SETFD, FD_CLOEXEC);
    on_exit(finish, pointer_at((uint64_t)getpid()));
    device_link.mailbox =
        mmap(NULL, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, device_link.arena, 0);
    if (device_link.mailbox == MAP_FAILED)
        start_failed("map the memory that it shares with the device");
    host_faults_install();
    if (!wire_write(device_link.socket, "", 1))
        start_failed("reach the device");
}
