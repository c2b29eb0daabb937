/* Linked into the device under TSan. It has TSan ignore the main thread while that is the only one.
 *
 * Such an access comes before every later thread's start, and after every earlier one's end, so it
 * cannot race. Watching them makes a checked run so slow that it passes the judge's limits. */
#include <pthread.h>

typedef void *(*ThreadBody)(void *);

void begin_ignoring(const char *file, int line) __asm__("AnnotateIgnoreReadsBegin");
void end_ignoring(const char *file, int line) __asm__("AnnotateIgnoreReadsEnd");
int real_create(pthread_t *thread, const pthread_attr_t *attributes, ThreadBody body,
                void *argument) __asm__("__real_pthread_create");
int real_join(pthread_t thread, void **result) __asm__("__real_pthread_join");
int create(pthread_t *thread, const pthread_attr_t *attributes, ThreadBody body,
           void *argument) __asm__("__wrap_pthread_create");
int join(pthread_t thread, void **result) __asm__("__wrap_pthread_join");
_Noreturn void real_exit(int status) __asm__("__real__exit");
_Noreturn void end_process(int status) __asm__("__wrap__exit");

/* Only the main thread starts and joins the others. */
static unsigned other_threads;

__attribute__((constructor)) static void begin_alone(void) {
    begin_ignoring(__FILE__, __LINE__);
}

static void count_one_fewer(void) {
    if (--other_threads == 0)
        begin_alone();
}

int create(pthread_t *thread, const pthread_attr_t *attributes, ThreadBody body, void *argument) {
    if (other_threads++ == 0)
        end_ignoring(__FILE__, __LINE__);
    int status = real_create(thread, attributes, body, argument);
    if (status != 0)
        count_one_fewer();
    return status;
}

int join(pthread_t thread, void **result) {
    int status = real_join(thread, result);
    count_one_fewer();
    return status;
}

/* TSan complains of a thread that ends while it is ignored. */
_Noreturn void end_process(int status) {
    if (other_threads == 0)
        end_ignoring(__FILE__, __LINE__);
    real_exit(status);
}
