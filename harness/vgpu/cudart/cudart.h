/* What the files of libvgpu.so share. It stands in for cudart inside a CUDA program, turns each
 * call into a request to the device, and tells the device what it can see of host code.
 *
 * The program can tamper with all of this, so nothing is decided here. */
#ifndef VGPU_CUDART_CUDART_H
#define VGPU_CUDART_CUDART_H

#include "vgpu/protocol/request.h"

#define VGPU_EXPORT __attribute__((visibility("default")))

/* Begins a function that the program knows by a name which C reserves. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of a declaration. */
#define EXPORT_AS(symbol, Result, name, ...)                                                       \
    VGPU_EXPORT Result name(__VA_ARGS__) __asm__(symbol);                                          \
    Result name(__VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */

/* CUDA 13 gave some calls' plain names to the forms that CUDA 12 has under numbered ones. */
#if CUDART_VERSION >= 13000
#define NEWER_FORM(name, number) name
#else
#define NEWER_FORM(name, number) name number
#endif

/* A pointer or a handle, as a request holds it. */
#define NUMBER(pointer) ((uint64_t)(uintptr_t)(pointer))

static inline void *pointer_at(uint64_t address) {
    return (void *)(uintptr_t)address;
}

/* ---- link.c */

typedef struct {
    int socket, arena;
    Mailbox *mailbox;
    uint64_t requests; /* how many have been made */
    Order reply;       /* the latest */
    bool is_runner;    /* the device chooses what is called, and times it */
} Link;

/* A program has one device. */
extern Link device_link;

/* The lock is recursive. Hold it while the Mailbox has anything of yours. */
void link_lock(void);
/* The same, for a hook. It also gets the lock while another thread waits for a kernel that has
 * stalled, since the hook's thread may be about to answer that kernel. */
void link_lock_for_hook(void);
void link_unlock(void);
/* Sends the request, and carries out orders until its reply. An answer, if there is one, is copied
 * to `answer`. Unless `call` is null, the request gets that name and the caller's place. */
cudaError_t link_ask(Request *request, const char *call, void *answer, size_t answer_size);

/* ---- attendant.c */

_Noreturn void start_failed(const char *what);

/* ---- api.c */

/* What each request of the calling thread is sent with. */
typedef struct {
    int gpu;             /* its current device */
    bool has_own_stream; /* the call is one in which stream 0 means cudaStreamPerThread */
} ThreadState;

extern _Thread_local ThreadState thread_state;

/* As link_ask, for a call of the runtime API: a failure becomes the thread's last error. */
cudaError_t api_ask(Request *request, const char *call, void *answer, size_t answer_size);
/* The same, for a call that is refused if `answer` is null. */
cudaError_t api_ask_for(Request *request, const char *call, void *answer, size_t answer_size);

/* The whole body of most API functions. The arguments are a Request's initialisers. */
#define ASK(...) api_ask(&(Request){__VA_ARGS__}, __func__, NULL, 0)
/* NOLINTBEGIN(bugprone-sizeof-expression): some answers are handles, which are pointers. */
#define ASK_FOR(answer, ...)                                                                       \
    api_ask_for(&(Request){__VA_ARGS__}, __func__, answer, sizeof *(answer))
/* NOLINTEND(bugprone-sizeof-expression) */

/* A Request's `refusal`, for a call that needs this to hold. */
static inline int32_t refuse_unless(bool is_valid) {
    return is_valid ? cudaSuccess : cudaErrorInvalidValue;
}

/* What each function that the virtual GPU lacks calls in its place. The device ends the program. */
VGPU_EXPORT void vgpu_unsupported_call(const char *name);

/* ---- copies.c */

/* Each form of copy as a request, which a graph's node can take too. */
Request copies_line(void *to, const void *from, size_t size, enum cudaMemcpyKind kind);
Request copies_box(const struct cudaMemcpy3DParms *parameters);
Request copies_to_symbol(const void *symbol, const void *from, size_t size, size_t offset,
                         enum cudaMemcpyKind kind);
Request copies_from_symbol(void *to, const void *symbol, size_t size, size_t offset,
                           enum cudaMemcpyKind kind);
Request copies_fill_rows(void *to, size_t pitch, int value, size_t width, size_t height);

/* Fills in how much room the host's blocks have at the copy's two ends. */
void copies_measure_room(RequestCopy *copy);
cudaError_t copies_issue(const char *call, Request request);
cudaError_t copies_issue_async(const char *call, Request request, cudaStream_t stream);

/* ---- places.c */

/* The host code that is running now. */
CodePlace place_here(void);
/* Only the call before a return address, which is much quicker. */
CodePlace place_of_call(const void *return_address);
/* Until it is called with null, place_here gives this on the calling thread. */
void place_stand_in(const CodePlace *place);

/* ---- regions.c: the host memory that kernels can use too. Change it only under the lock. */

typedef struct {
    uint64_t low, high;
} Region;

/* The smallest range that covers every region. */
extern Region regions_span;

/* False for most addresses, quickly and without the lock. */
static inline bool regions_may_hold(uint64_t address) {
    return address >= regions_span.low && address < regions_span.high;
}

/* An empty one if the address is in none. Hold the lock. */
Region regions_find(uint64_t address);
void regions_add(Region region);
void regions_remove(uint64_t address);

/* ---- host_access.c */

/* Moves the counts of what host code has done into a request that is about to be sent. */
void host_access_count(Request *request);

/* ---- host_heap.c */

/* The bytes from this address to the end of its block from malloc or new[]; 0 if it is in none. */
uint64_t host_heap_room(const void *pointer);

/* ---- host_variables.c: the same, to the end of its local or its static variable. */

uint64_t host_stack_room(const void *pointer);
uint64_t host_static_room(const void *pointer);

/* ---- host_functions.c */

/* Call it when a stream's host function has been queued. */
void host_functions_watch(void);
/* Carries out an ORDER_CALL. */
void host_functions_call(const Order *order);
/* While the latest reply `has_host_functions`, call it before each access by host code. */
void host_functions_note_access(uint64_t address, size_t size, bool is_write);
/* Whether the program has seen a host function's effects, and the device has yet to be told. */
bool host_functions_are_heard(void);
/* Puts that fact into a request that is about to be sent. */
void host_functions_tell(Request *request);

/* ---- without_hooks.c */

/* Starts a detached thread of the library's own. False if it cannot. */
bool helper_thread_start(void *(*run)(void *));
/* Call it, with the lock, when work has been left queued. */
void without_hooks_watch_queue(void);

/* ---- host_faults.c */

void host_faults_install(void);
/* Restarts the count of the program's processor time; 0 stops it. */
void host_faults_limit_time(uint32_t seconds);

/* ---- modules.c */

/* Lays out a launch's arguments as the kernel takes them. False if it takes some, and there are
 * none. Hold the lock for these two. */
bool modules_pack_arguments(const void *function, void *const *arguments, uint8_t *parameters);
/* The reverse, into a block that is given to it or, for null, allocated. */
void **modules_unpack_arguments(const void *function, void **block, const uint8_t *parameters,
                                size_t bytes);
/* As it is mangled; null if it is no kernel. */
const char *modules_kernel_name(const void *function);

#endif
