/* `grader work PLAN`: one task of a Slurm array. It is safe to repeat. */
#include <stdlib.h>

#include "class/slurm.h"
#include "class/work.h"
#include "cli/results.h"
#include "system/fields.h"

static bool run_share(const Invocation *invocation, const Store *store, const json_t *plan,
                      Error *error) {
    const char *task = getenv("SLURM_ARRAY_TASK_ID");
    if (!task || !string_is_number(task))
        return error_set(error, "this is for the tasks that `grade --slurm` sends");
    json_t *items = slurm_task_items(store, plan, string_number_after(task, ""));
    Machine machine = {0};
    bool ok =
        json_array_size(items) == 0 ||
        (work_open_machine(&machine, &invocation->layout, plan,
                           (const char *[]){store->root.text, NULL}, error) &&
         work_run(store, &invocation->course, &machine, items, invocation->options.jobs, error));
    machine_close(&machine);
    json_decref(items);
    return ok;
}

static bool publish_if_last(const Invocation *invocation, const Store *store, const json_t *plan,
                            Error *error) {
    json_t *left = slurm_items_left(store, plan);
    bool is_last = json_array_size(left) == 0;
    json_decref(left);
    if (!is_last)
        return true;
    Results results;
    bool ok = results_open(&results, invocation, store->root.text, STORE_CHANGE, error) &&
              results_publish(&results, error);
    results_close(&results);
    return ok;
}

int command_work(const Invocation *invocation) {
    const char *path = invocation->options.operand; /* DIR/store/slurm/NAME.json */
    Store store =
        store_at(path_parent(path_parent(path_parent(path_resolve(path).text).text).text).text);
    Error error;
    json_t *plan = fields_load(path, STORE_FORMAT, &error);
    bool ok = plan && run_share(invocation, &store, plan, &error) &&
              publish_if_last(invocation, &store, plan, &error);
    json_decref(plan);
    return ok ? STATUS_FINE : command_fail(STATUS_NO_VERDICT, &error);
}
