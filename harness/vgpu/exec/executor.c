/* An executor's beginning and end, and who listens to it. */
#include <search.h>
#include <stdlib.h>

#include "vgpu/exec/internal.h"

/* For comparing the engines with each other: see docs/virtual-gpu.md. */
static TranslationPolicy chosen_policy(void) {
    const char *choice = getenv("CUDA_LABS_ENGINE");
    if (choice && strcmp(choice, "translator") == 0)
        return TRANSLATE_ALWAYS;
    if (choice && strcmp(choice, "interpreter") == 0)
        return TRANSLATE_NEVER;
    return TRANSLATE_IF_IT_PAYS;
}

Executor *exec_create(void) {
    Executor *executor = alloc_zeroed(1, sizeof *executor);
    executor->translation = chosen_policy();
    executor->stack_limit = SIZE_MAX;
    executor->worker.executor = executor;
    executor->worker.step_limit = UINT64_MAX;
    return executor;
}

void worker_release(Worker *worker) {
    tdestroy(worker->local_tags.by_bounds, free);
    free(worker->local_tags.by_tag.items);
    free(worker->parked.items);
}

void exec_destroy(Executor *executor) {
    memory_free(&executor->memory);
    free(executor->functions.items);
    free(executor->textures.items);
    free(executor->observers.items);
    free(executor->accessors.items);
    worker_release(&executor->worker);
    free(executor);
}

void exec_listen(Executor *executor, Observer *observer) {
    if (observer->slot == 0)
        observer->slot = ++executor->slots_given;
    ARRAY_PUSH(executor->observers, observer);
    if (observer->instruction)
        executor->stepper = observer;
}

void exec_stop_telling(Executor *executor, const Observer *observer) {
    Observers *observers = &executor->observers;
    size_t kept = 0;
    for (size_t i = 0; i < observers->count; i++)
        if (observers->items[i] != observer)
            observers->items[kept++] = observers->items[i];
    observers->count = kept;
}

void exec_stop_listening(Executor *executor) {
    executor->observers.count = 0;
    executor->stepper = NULL;
}

void observer_free(Observer *observer) {
    if (observer->release)
        observer->release(observer);
    free(observer);
}

void observer_states_free(ObserverStates *states) {
    for (size_t i = 0; i < states->count; i++)
        free(states->items[i]);
    free(states->items);
}

void exec_free_grid(Grid *grid) {
    observer_states_free(&grid->states);
    free(grid->counters);
    free(grid->children.items);
    free(grid->parameters);
    free(grid);
}
