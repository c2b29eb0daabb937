/* Every handler that works on all lanes at once must give what the general one gives. The general
 * ones are held to a real GPU's results by tests/programs. */
#include <criterion/criterion.h>
#include <math.h>

#include "support/random.h"
#include "vgpu/exec/internal.h"
#include "vgpu/exec/vectors.h"
#include "vgpu/ptx/forms.h"

enum {
    OPERAND_BYTES = WIDTH_64 * WARP_SIZE,
    ROUNDS = 300,
};

typedef struct {
    uint64_t values[MAX_OPERANDS][WARP_SIZE];
} Registers;

/* Edges as often as anything else: small numbers, extremes, infinities and NaNs. */
static uint32_t random_word(uint64_t *state) {
    static const uint32_t edges[] = {0,          1,          31,         32,         63,
                                     64,         0x7fffffff, 0x80000000, 0xffffffff, 0x7f800000,
                                     0x7ff00000, 0xfff00000, 0x3f800000, 0x80000001, 0x4f000000,
                                     0xcf000000, 0xbf800000, 0x00800000, 0xc2fc0001, 0x7f7fffff};
    uint64_t bits = random_next(state);
    return bits & 1 ? edges[(bits >> 1) % COUNT_OF(edges)] : (uint32_t)(bits >> 32);
}

static uint8_t random_type(uint32_t types, uint64_t *state) {
    for (;;) {
        uint8_t type = random_next(state) % 32;
        if (types >> type & 1)
            return type;
    }
}

static Instruction instruction_of(const Form *form, uint64_t *state) {
    Instruction instruction = {.opcode = (uint8_t)form->opcode,
                               .type = random_type(form->types, state),
                               .source_type = random_type(form->source_types, state),
                               .flags = form->flags,
                               .rounding = (uint8_t)form->rounding,
                               .mode = (uint8_t)form->mode,
                               .relations = form->relations & ALL_RELATIONS,
                               .vector = form->opcode == OP_PACK ? 2 : 1,
                               .space = (uint8_t)(random_next(state) % SPACE_PARAM)};
    instruction.displacement = (int64_t)window_origin(instruction.space);
    for (uint32_t i = 0; i < FORM_OPERANDS && form->kinds[i] != KIND_NONE; i++) {
        instruction.operand_count++;
        instruction.operands[i] =
            (Operand){.width = kind_width(form->kinds[i]),
                      .negated = form->kinds[i] == KIND_PRED && i > 0 && random_next(state) & 1,
                      .offset = i * OPERAND_BYTES};
    }
    /* The result is often one of the sources too. */
    if (instruction.operands[0].width == instruction.operands[1].width && random_next(state) & 1)
        instruction.operands[1].offset = 0;
    return instruction;
}

static Registers after(Handler handler, const Instruction *instruction, uint32_t lanes,
                       Registers registers) {
    Warp warp = {.banks = {(uint8_t *)registers.values}, .worker = &(Worker){0}};
    handler(&warp, instruction, lanes);
    return registers;
}

static void assert_forms_agree(const Handler *handlers) {
    uint64_t state = 1;
    for (size_t number = 0; number < ptx_form_count; number++) {
        const Form *form = &ptx_forms[number];
        bool agrees = true;
        for (int round = 0; agrees && round < ROUNDS; round++) {
            Registers before;
            for (size_t i = 0; i < MAX_OPERANDS; i++) {
                FOR_ALL_LANES(lane) {
                    uint64_t high = random_word(&state);
                    before.values[i][lane] = high << 32 | random_word(&state);
                }
            }
            Instruction instruction = instruction_of(form, &state);
            uint32_t lanes = round % 2 ? ALL_LANES : (uint32_t)random_next(&state);
            Registers fast = after(handlers[number], &instruction, lanes, before);
            Registers general = after(general_handler(&instruction), &instruction, lanes, before);
            agrees = ptx_form_of(&instruction) == form && memcmp(&fast, &general, sizeof fast) == 0;
        }
        cr_expect(agrees, "%s as %s", ptx_opcode_spelling(form->opcode), form->expression);
    }
}

Test(handlers, portable_forms_agree_with_the_general_ones) {
    assert_forms_agree(fast_handlers_portable);
}

Test(handlers, the_forms_for_this_processor_agree_with_the_general_ones) {
    assert_forms_agree(*FOR_THIS_PROCESSOR(fast_handlers));
}

static bool is_within_one_bit(float value, double exact) {
    if (isnan(exact) || isinf(exact))
        return isnan(exact) ? isnan(value) : value == exact;
    return value == (float)exact || value == nextafterf((float)exact, value);
}

Test(handlers, approximate_functions_agree_with_the_c_library) {
    uint64_t state = 1;
    for (int round = 0; round < 20000; round++) {
        float x = F32_of_bits(random_word(&state));
        cr_assert(is_within_one_bit(hyperbolic_tangent(x), tanh((double)x)), "tanh of %a", x);
        cr_assert(is_within_one_bit(logarithm_to_base_two(x), log2((double)x)), "lg2 of %a", x);
    }
}
