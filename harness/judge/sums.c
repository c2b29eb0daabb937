#include "judge/sums.h"

#include <math.h>

enum {
    LANES = 32
};

/* An output, and an input that it may be made from. */
typedef struct {
    const CallArgument *in, *out;
    const CallData *in_data, *out_data;
    size_t first; /* the first wrong element of the output */
} Sums;

static double term(const Sums *sums, size_t i) {
    return call_load_element(sums->in->type, sums->in_data->input, i);
}

static double expected(const Sums *sums, size_t i) {
    return call_load_element(sums->out->type, sums->out_data->expected, i);
}

static double actual(const Sums *sums, size_t i) {
    return call_load_element(sums->out->type, sums->out_data->actual, i);
}

static double sum_of_terms(const Sums *sums, size_t start, size_t count) {
    double sum = 0;
    for (size_t i = start; i < start + count; i++)
        sum += term(sums, i);
    return sums->out->type == LAB_FLOAT ? (float)sum : sum;
}

static bool explain_running_total(const Sums *sums, size_t start, size_t length, const char *name,
                                  Finding *finding) {
    float running = 0;
    for (size_t i = start; i < start + length; i++)
        running += (float)term(sums, i);
    double right = expected(sums, sums->first), got = actual(sums, sums->first);
    if (!(fabs(got - running) < fabs(got - right) / 2))
        return false;
    SET_FIELD(finding->message, "`%s` is out by %s, as one running `float` total would be", name,
              text_percentage(fabs(got / right - 1)).text);
    SET_FIELD(finding->help,
              "a `float` keeps about 7 digits, so a large total rounds each small term: add the "
              "terms in groups first, or in a `double`");
    return true;
}

/* A chance match is likely among many small terms, so the terms must stop at a natural place. */
static bool explain_early_stop(const Sums *sums, size_t start, size_t length, const char *name,
                               Finding *finding) {
    double sum = 0;
    for (size_t taken = 1; taken < length; taken++) {
        sum += term(sums, start + taken - 1);
        bool is_natural = taken % LANES == 0 || taken == length - 1 || (taken & (taken - 1)) == 0;
        if (is_natural && sum == actual(sums, sums->first)) {
            SET_FIELD(finding->message, "`%s` is the sum of only the first %zu of its %zu terms",
                      name, taken, length);
            return true;
        }
    }
    return false;
}

static bool explain_totals(const Sums *sums, Finding *finding) {
    size_t length = sums->in->count / sums->out->count, start = sums->first * length;
    if (length < 2 || sums->in->count % sums->out->count != 0 ||
        sum_of_terms(sums, start, length) != expected(sums, sums->first))
        return false;
    char name[64];
    SET_FIELD(name, "%s[%zu]", sums->out->name, sums->first);
    return explain_running_total(sums, start, length, name, finding) ||
           explain_early_stop(sums, start, length, name, finding);
}

static double step_at(const Sums *sums, double (*values)(const Sums *, size_t), size_t i) {
    return values(sums, i) - (i > 0 ? values(sums, i - 1) : 0);
}

/* A scan in pieces goes wrong where they join, and such places are multiples of a piece's size. */
static bool explain_prefixes(const Sums *sums, Finding *finding) {
    size_t joins = 0;
    if (sums->in->count != sums->out->count)
        return false;
    for (size_t i = 0; i < sums->out->count; i++) {
        if (step_at(sums, expected, i) != term(sums, i) ||
            (actual(sums, i) != expected(sums, i) &&
             actual(sums, i) == call_load_element(sums->out->type, sums->out_data->input, i)))
            return false;
        if (step_at(sums, actual, i) != term(sums, i))
            joins |= i;
    }
    size_t piece = joins & -joins; /* the largest power of two that divides every join */
    if (piece < LANES)
        return false;
    SET_FIELD(finding->message,
              "`%s` adds up correctly within each group of %zu, but from element %zu on, the "
              "groups start from a wrong total",
              sums->out->name, piece, sums->first);
    SET_FIELD(finding->help, "each %s needs the sum of all the elements before it, and no others",
              piece == LANES ? "warp" : "tile");
    return true;
}

bool sums_explain(const LabCall *call, size_t argument, size_t first, Finding *finding) {
    const CallArgument *arguments = call->request.arguments;
    for (size_t i = 0; i < call->request.argument_count; i++) {
        Sums sums = {&arguments[i], &arguments[argument], &call->data[i], &call->data[argument],
                     first};
        if (call_is_input(sums.in) && sums.in->type == sums.out->type &&
            compare_element(call, argument, first) == ELEMENT_WRONG &&
            (explain_totals(&sums, finding) || explain_prefixes(&sums, finding)))
            return true;
    }
    return false;
}
