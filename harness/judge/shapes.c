#include "judge/shapes.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "judge/sums.h"

enum {
    FEWEST_FOR_A_SHAPE = 8,
    LANES = 32,
    WIDEST_BORDER = 64
};

typedef struct {
    const LabCall *call;
    size_t index;
    const CallArgument *argument;
    size_t width, height;
    size_t block_width, block_height; /* of the first launch; 0 if there was none */
    size_t wrong, first;
    size_t unwritten, not_numbers; /* of the wrong ones */
} Shape;

static bool is_wrong(const Shape *shape, size_t element) {
    return compare_element(shape->call, shape->index, element) != ELEMENT_RIGHT;
}

static void count_wrong(Shape *shape) {
    const void *actual = shape->call->data[shape->index].actual;
    for (size_t i = 0; i < shape->argument->count; i++) {
        ElementState state = compare_element(shape->call, shape->index, i);
        if (state == ELEMENT_RIGHT)
            continue;
        if (shape->wrong++ == 0)
            shape->first = i;
        shape->unwritten += state == ELEMENT_UNWRITTEN;
        shape->not_numbers += isnan(call_load_element(shape->argument->type, actual, i)) != 0;
    }
}

/* Adds what was seen to the finding's note. It returns true, so that an explain_ function can end
 * with it: each of those returns whether its pattern fits. */
static __attribute__((format(printf, 2, 3))) bool observe(Finding *finding, const char *format,
                                                          ...) {
    char seen[sizeof finding->note], before[sizeof finding->note];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(seen, sizeof seen, format, arguments);
    va_end(arguments);
    SET_FIELD(before, "%s", finding->note);
    SET_FIELD(finding->note, "%s; %s", before, seen);
    return true;
}

/* An update in place can be right by luck wherever it changes nothing, as on a diagonal. */
static bool explain_no_change(const Shape *shape, Finding *finding) {
    const CallData *data = &shape->call->data[shape->index];
    if (shape->argument->direction != LAB_IN_OUT ||
        memcmp(data->actual, data->input, call_array_bytes(shape->argument)) != 0)
        return false;
    SET_FIELD(finding->message, "`%s` is unchanged", shape->argument->name);
    return true;
}

static bool explain_leftovers(const Shape *shape, Finding *finding) {
    const CallData *data = &shape->call->data[shape->index];
    const uint32_t *before = data->input, *expected = data->expected, *actual = data->actual;
    LabType type = shape->argument->type;
    if (shape->argument->direction != LAB_OUT || (type != LAB_INT && type != LAB_UNSIGNED))
        return false;
    size_t added = 0;
    for (size_t i = shape->first; i < shape->argument->count; i++) {
        if (is_wrong(shape, i) && actual[i] != before[i] + expected[i])
            return false;
        added += is_wrong(shape, i) && actual[i] != before[i];
    }
    if (added == 0)
        return false;
    SET_FIELD(finding->message, "the right values were added to what was already in `%s`",
              shape->argument->name);
    SET_FIELD(finding->help, "an output does not start as zero: clear all its bytes first");
    return true;
}

static bool explain_sums(const Shape *shape, Finding *finding) {
    return sums_explain(shape->call, shape->index, shape->first, finding);
}

static bool explain_prefix(const Shape *shape, Finding *finding) {
    size_t right = shape->first, count = shape->argument->count, block = shape->block_width;
    size_t size = shape->argument->element_size;
    bool is_in_blocks = block > 1 && right % block == 0;
    if (right == 0 || right + shape->wrong != count)
        return false;
    if (size > 1 && right == count / size &&
        (!is_in_blocks || shape->argument->place != LAB_DEVICE))
        return observe(finding, "one element in %zu is right, and an element has %zu bytes", size,
                       size);
    /* A block of several rows covers no unbroken run of elements. */
    if (!is_in_blocks || (shape->height > 1 && shape->block_height > 1))
        return false;
    if (right == block)
        return observe(finding, "only the first block of %zu is right", block);
    return observe(finding, "%zu is %zu blocks of %zu", right, right / block, block);
}

/* These two patterns are named only if the part shuffles. Otherwise a block of 32 threads, or a
 * short row, could be the cause. */
static bool explain_lanes(const Shape *shape, Finding *finding) {
    size_t count = shape->argument->count, wrong_in_lane_0 = 0;
    if (shape->call->result.tally.shuffles == 0 || shape->unwritten > 0 ||
        shape->wrong < FEWEST_FOR_A_SHAPE || 4 * shape->wrong < 3 * count)
        return false;
    for (size_t i = 0; i < count; i++)
        wrong_in_lane_0 += i % shape->width % LANES == 0 && is_wrong(shape, i);
    if (wrong_in_lane_0 == 0)
        return observe(finding, "the elements of each warp's lane 0 are right");
    return shape->height == 1 && shape->first == LANES && shape->block_width > LANES &&
           observe(finding, "the first warp's elements are right");
}

/* Whether the right elements are a rectangle in the top left corner, and the rest are unwritten. */
static bool explain_corner(const Shape *shape, Finding *finding) {
    const Tally *tally = &shape->call->result.tally;
    size_t wide = MIN_OF(shape->first, shape->width), high = 0;
    while (high < shape->height && !is_wrong(shape, high * shape->width))
        high++;
    if (shape->height == 1 || wide == 0 || shape->block_width == 0 ||
        shape->unwritten < shape->wrong)
        return false;
    for (size_t i = 0; i < shape->argument->count; i++)
        if (is_wrong(shape, i) == (i % shape->width < wide && i / shape->width < high))
            return false;
    SET_FIELD(finding->message, "`%s` has %zu rows of %zu, and only %zu row%s of %zu %s written",
              shape->argument->name, shape->height, shape->width, high, high == 1 ? "" : "s", wide,
              high == 1 ? "was" : "were");
    return observe(finding, "the grid is %u x %u blocks", tally->launches[0].grid[0],
                   tally->launches[0].grid[1]);
}

/* Where the value that belongs at `element` is looked for; it may be outside the array. */
typedef size_t (*Move)(const Shape *shape, size_t element);

static size_t one_later(const Shape *shape, size_t element) {
    (void)shape;
    return element + 1;
}

static size_t one_earlier(const Shape *shape, size_t element) {
    (void)shape;
    return element - 1;
}

static size_t by_columns(const Shape *shape, size_t element) {
    return element % shape->width * shape->height + element / shape->width;
}

static size_t from_columns(const Shape *shape, size_t element) {
    return element % shape->height * shape->width + element / shape->height;
}

static bool is_moved(const Shape *shape, Move move) {
    size_t count = shape->argument->count, found = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = move(shape, i);
        found += place < count && compare_belongs_at(shape->call, shape->index, place, i);
    }
    return count >= FEWEST_FOR_A_SHAPE && 2 * shape->wrong > count && 8 * found >= 7 * count;
}

static bool explain_move(const Shape *shape, Finding *finding) {
    const char *name = shape->argument->name;
    bool is_late = is_moved(shape, one_later);
    if (is_late || is_moved(shape, one_earlier)) {
        SET_FIELD(finding->message,
                  "the values of `%s` are shifted by one: `%s[i]` holds what belongs in `%s[i %c "
                  "1]`",
                  name, name, name, is_late ? '-' : '+');
        return true;
    }
    bool is_transposed = shape->width > 1 && shape->height > 1 &&
                         (is_moved(shape, by_columns) || is_moved(shape, from_columns));
    if (is_transposed)
        SET_FIELD(finding->message, "`%s` is transposed: its rows and columns are swapped", name);
    return is_transposed;
}

static bool explain_rounding(const Shape *shape, Finding *finding) {
    const CallData *data = &shape->call->data[shape->index];
    LabType type = shape->argument->type;
    bool is_whole = !call_is_floating(type);
    double worst = 0, largest = 0;
    for (size_t i = 0; i < shape->argument->count; i++) {
        double expected = call_load_element(type, data->expected, i);
        double gap = fabs(call_load_element(type, data->actual, i) - expected);
        ElementState state = compare_element(shape->call, shape->index, i);
        if (state == ELEMENT_UNWRITTEN || (state == ELEMENT_WRONG && isnan(gap)))
            return false;
        if (state == ELEMENT_WRONG)
            worst = fmax(worst, gap);
        largest = fmax(largest, fabs(expected));
    }
    if (!(worst <= largest * (type == LAB_FLOAT ? 1e-3 : 1e-5)) || (is_whole && largest < 0x1p24))
        return false;
    return observe(finding, "none is out by more than %.2g, which looks like rounding", worst);
}

/* Whether `relation` gives about the same for each pair of values, and if so what. */
static bool is_steady(const Shape *shape, double (*relation)(double actual, double expected),
                      double *steady) {
    const CallData *data = &shape->call->data[shape->index];
    for (size_t i = 0; i < shape->argument->count; i++) {
        double value = relation(call_load_element(shape->argument->type, data->actual, i),
                                call_load_element(shape->argument->type, data->expected, i));
        if (i == 0)
            *steady = value;
        if (!(fabs(value - *steady) <= 1e-4 * fabs(*steady)))
            return false;
    }
    return true;
}

static double difference(double actual, double expected) {
    return actual - expected;
}

static double ratio(double actual, double expected) {
    return actual / expected;
}

static double beyond_whole_part(double actual, double expected) {
    return actual - trunc(expected);
}

static bool explain_relation(const Shape *shape, Finding *finding) {
    double steady = 0;
    if (shape->wrong < MAX_OF(shape->argument->count, (size_t)3) || shape->unwritten > 0)
        return false;
    if (is_steady(shape, beyond_whole_part, &steady) && steady == 0)
        return observe(finding, "all have lost their fractions");
    if (is_steady(shape, difference, &steady))
        return observe(finding, "each is too %s by %.4g", steady > 0 ? "large" : "small",
                       fabs(steady));
    return is_steady(shape, ratio, &steady) && steady != 0 &&
           observe(finding, "each is %.4g times what it should be", steady);
}

static bool explain_all_nan(const Shape *shape, Finding *finding) {
    return shape->not_numbers >= MAX_OF(shape->argument->count, (size_t)FEWEST_FOR_A_SHAPE) &&
           shape->unwritten == 0 && observe(finding, "all are NaN");
}

/* How far a position is from the nearer end of its run of `period` elements. The two ends have a
 * depth of 1. */
static size_t depth_in(size_t position, size_t period) {
    return period > 1 ? 1 + MIN_OF(position % period, period - 1 - position % period) : SIZE_MAX;
}

static bool explain_edges(const Shape *shape, Finding *finding) {
    bool is_flat = shape->height == 1;
    size_t block_height = is_flat ? 0 : shape->block_height;
    size_t in_array = 0, in_block = 0; /* how deep the deepest wrong element lies */
    for (size_t i = shape->first; i < shape->argument->count; i++) {
        if (!is_wrong(shape, i))
            continue;
        size_t x = i % shape->width, y = i / shape->width;
        size_t depth = MIN_OF(depth_in(x, shape->width), depth_in(y, shape->height));
        in_array = MAX_OF(in_array, depth);
        size_t block_depth = MIN_OF(depth_in(x, shape->block_width), depth_in(y, block_height));
        if (depth > 1) /* the last block may end early, at the array's edge */
            in_block = MAX_OF(in_block, MIN_OF(depth, block_depth));
    }
    size_t shortest = is_flat ? shape->width : MIN_OF(shape->width, shape->height);
    size_t block = block_height > 1 ? MIN_OF(shape->block_width, block_height) : shape->block_width;
    bool spares_middles = 4 * shape->wrong <= 3 * shape->argument->count &&
                          shape->width >= shape->block_width && shape->unwritten == 0 &&
                          shape->not_numbers == 0;
    if (in_array <= MIN_OF(shortest / FEWEST_FOR_A_SHAPE, (size_t)WIDEST_BORDER))
        return observe(finding, "all are within %zu of the array's %s", in_array,
                       is_flat ? "ends" : "edges");
    return shape->wrong >= 3 && spares_middles && in_block > 0 && 4 * in_block <= block &&
           observe(finding, "all are within %zu of the edge of a block", in_block);
}

static bool explain_constant(const Shape *shape, Finding *finding) {
    LabType type = shape->argument->type;
    const void *actual = shape->call->data[shape->index].actual;
    double value = call_load_element(type, actual, shape->first);
    for (size_t i = shape->first; i < shape->argument->count; i++)
        if (is_wrong(shape, i) &&
            (call_load_element(type, actual, i) != value ||
             compare_element(shape->call, shape->index, i) == ELEMENT_UNWRITTEN))
            return false;
    return shape->wrong >= FEWEST_FOR_A_SHAPE &&
           observe(finding, "all the wrong ones are %.10g", value);
}

void shapes_explain(const LabCall *call, size_t argument, Finding *finding) {
    const Tally *tally = &call->result.tally;
    if (call->data[argument].unused > 0) /* the shapes take every element for a result */
        return;
    Shape shape = {call, argument, &call->request.arguments[argument]};
    size_t count = shape.argument->count, row = shape.argument->row_length;
    shape.width = row > 0 && count % row == 0 ? row : count;
    shape.height = count / shape.width;
    if (tally->host_launches > 0 && tally->child_launches == 0) {
        shape.block_width = tally->launches[0].block[0];
        shape.block_height = tally->launches[0].block[1];
    }
    count_wrong(&shape);
    static const struct {
        bool (*explain)(const Shape *, Finding *);
        bool needs_scalars; /* it looks at values, and not only at where they are wrong */
    } shapes[] = {{explain_no_change, false}, {explain_leftovers, true}, {explain_sums, true},
                  {explain_lanes, false},     {explain_prefix, false},   {explain_move, false},
                  {explain_rounding, true},   {explain_corner, false},   {explain_relation, true},
                  {explain_all_nan, true},    {explain_edges, false},    {explain_constant, true}};
    bool has_scalars = call_is_scalar(shape.argument->type);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if ((has_scalars || !shapes[i].needs_scalars) && shapes[i].explain(&shape, finding))
            return;
}
