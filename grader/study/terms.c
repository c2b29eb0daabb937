#include "study/terms.h"

#include <string.h>

#include "build/machine.h"
#include "course/manifest.h"
#include "report/phrases.h"
#include "score/rescore.h"

#define TERMS_FILE "course.yaml"

Path terms_file(const Layout *layout) {
    return path_join(layout->course.text, TERMS_FILE);
}

bool terms_are_the_default(const Layout *layout) {
    return manifest_is_in(layout->course.text) && path_exists(terms_file(layout).text);
}

bool terms_load(Policy *terms, const Layout *layout, const Course *course, const char *workspace,
                Error *error) {
    Path file = terms_file(layout);
    if (!path_exists(file.text) && workspace)
        file = path_join(workspace, TERMS_FILE);
    return policy_load(terms, path_exists(file.text) ? file.text : NULL, course, error);
}

void terms_rescore(const Policy *terms, const Lab *lab, json_t *record) {
    LabPolicy policy = *policy_for(terms, lab->id);
    policy.written_points = 0;
    rescore_points(record, &policy);
    json_object_del(record, RECORD_IN_COURSE);
}

void terms_note_score(const Policy *terms, const Lab *lab, json_t *record) {
    json_t *rescored = json_deep_copy(record);
    terms_rescore(terms, lab, rescored);
    if (record_has_score(record) &&
        strcmp(phrase_score(rescored).text, phrase_score(record).text) != 0)
        json_object_set_new(record, RECORD_IN_COURSE,
                            json_pack("{sO sO}", "score", json_object_get(rescored, "score"),
                                      "max_score", json_object_get(rescored, "max_score")));
    json_decref(rescored);
}

/* A learner with no GPU must still be able to work for a course that measures. */
Backend terms_backend(const Policy *terms, Backend wanted) {
    return wanted == BACKEND_AUTO && terms->backend == BACKEND_VIRTUAL ? BACKEND_VIRTUAL : wanted;
}

void terms_append_differences(Text *text, const Policy *terms, const char *toolchain,
                              const char *backend) {
    unsigned toolkit = string_number_after(toolchain, "nvcc ");
    bool is_measured = strcmp(backend, backend_name(BACKEND_GPU)) == 0;
    const char *here = is_measured ? "measured" : "modelled";
    if (terms->toolkit && terms->toolkit != toolkit)
        text_format(text,
                    "warning: the course builds with CUDA %u, and this machine with CUDA %u. What "
                    "compiles, and how fast it is, may differ.\n",
                    terms->toolkit, toolkit);
    else if (terms->toolkit)
        text_format(text, "The course builds with CUDA %u, as this machine does.\n", toolkit);
    else
        text_format(text, "No course file names a toolkit; here it is CUDA %u.\n", toolkit);

    if (terms->backend == BACKEND_AUTO)
        text_format(text, "No course file names a source of time; here it is %s.\n", here);
    else if (is_measured == (terms->backend == BACKEND_GPU))
        text_format(text, "The course's time is %s, as it is here.\n", here);
    else
        text_format(text,
                    "warning: the course's time is %s, and here it is %s. Timing points may "
                    "differ.\n",
                    is_measured ? "modelled" : "measured on a GPU", here);
}
