/* A students' copy in which something has changed a lab's stored par. A path starts at "release".
 */
#include <math.h>

#include "course/lab_reader.h"
#include "fuzz.h"
#include "score/stored_par.h"

#define LAB "20-scale"
#define STORED_PAR "labs/" LAB "/" LAB_RELEASE_FILE

static Path write_copy(const uint8_t *bytes, size_t size) {
    Path folder = fuzz_copy("students-copy");
    json_t *release = json_load_file(fuzz_fixture("students-copy/" STORED_PAR).text, 0, NULL);
    json_t *root = json_pack("{so}", "release", release);
    fuzz_change(root, bytes, size);
    FUZZ_REQUIRE(json_dump_file(release, path_join(folder.text, STORED_PAR).text, 0) == 0);
    json_decref(root);
    return folder;
}

/* A ratio that is not finite cannot go into a record. */
static bool divides_any_time(double par_seconds) {
    return par_seconds > 0 && isfinite(3600 / par_seconds);
}

static void read_par(const Lab *lab) {
    Machine machine = {.layout.root = lab->home, .toolchain = "nvcc 13.0.88, g++ 12.2.0"};
    Par par = {.machine = &machine, .lab = lab, .part = &(LabPart){.name = "scale_array"}};
    Timing modelled;
    double measured;
    Error error;
    FUZZ_REQUIRE(!stored_par_modelled(&par, &modelled, &error) ||
                 divides_any_time(modelled.seconds));
    FUZZ_REQUIRE(!stored_par_device(&par) || !stored_par_measured(&par, &measured, &error) ||
                 divides_any_time(measured));
    stored_par_is_current(&par, &error);
}

int fuzz_one(const uint8_t *bytes, size_t size) {
    Lab lab;
    Error error;
    if (lab_load(&lab, write_copy(bytes, size).text, LAB, &error))
        read_par(&lab);
    lab_free(&lab);
    return 0;
}
