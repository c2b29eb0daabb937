/* Any bytes, as a course file and as a lab.yaml. */
#include <math.h>

#include "course/lab_reader.h"
#include "course/policy.h"
#include "fuzz.h"

static void check_part(const Part *part) {
    FUZZ_REQUIRE(isfinite(part->points) && part->points >= 0);
    FUZZ_REQUIRE(!part->timed || (part->timing.points <= part->points &&
                                  part->timing.full_at < part->timing.none_at));
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    Path path = fuzz_file("labs/01-any/lab.yaml", bytes, size);
    Policy policy;
    Error error;
    bool is_policy = policy_load(&policy, path.text, fuzz_course(), &error);
    for (size_t i = 0; is_policy && i < policy.labs.count; i++) {
        const LabPolicy *lab = &policy.labs.items[i];
        double percent = late_percent(&lab->late, late_days(&lab->late, 0, 1000000));
        FUZZ_REQUIRE(percent >= 0 && percent <= 100);
        for (size_t j = 0; j < lab->lab->parts.count; j++)
            check_part(&lab->parts[j]);
    }
    policy_free(&policy);

    Lab lab;
    bool is_lab = lab_load(&lab, fuzz_path("").text, "01-any", &error);
    for (size_t i = 0; is_lab && i < lab.parts.count; i++)
        check_part(&lab.parts.items[i]);
    lab_free(&lab);
    return 0;
}
