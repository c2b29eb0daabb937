/* A full report still fails a part that should fail. */
#include <criterion/criterion.h>

#include "vgpu/checkers/report.h"

static Report report = {.channel = -1};

static bool has_mistake(void) {
    for (size_t i = 0; i < report.count; i++)
        if (finding_is_mistake(&report.entries[i].finding))
            return true;
    return false;
}

Test(report, does_not_let_excused_errors_crowd_out_another) {
    for (uint64_t place = 1; place < WIRE_MAX_FINDINGS; place++) {
        report_begin(&report, FINDING_SHARED_RACE, (Origin){.host_frames = {place}}, (Origin){0});
        report_may_be_meant(&report);
    }
    cr_assert_not(has_mistake());
    cr_assert_null(report_begin(&report, FINDING_GLOBAL_RACE, (Origin){0}, (Origin){0}));
    cr_assert(has_mistake());
}
