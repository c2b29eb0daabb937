/* Writes functions as C. Each becomes a TranslatedCode with a label for every basic block, and
 * follows branches for as long as all its lanes go the same way. It keeps its registers in the
 * interpreter's frame, so the interpreter can take over for one instruction at the end of any basic
 * block: to split lanes, to wait at a barrier, or to make a call.
 *
 * Arithmetic becomes loops over the 32 lanes (loop.c), with the expressions of ptx/forms.inc, which
 * the interpreter uses too. Memory accesses, warp collectives and rare instructions become calls.
 * So arithmetic, faults, barriers, recursion and the order of lanes each have one implementation.
 * Float operations are never fused or reordered, so results do not depend on the processor. */
#include <stdlib.h>

#include "vgpu/translate/loop.h"
#include "vgpu/translate/translate.h"

enum {
    MOST_INSTRUCTIONS = 20000,
    MOST_REGISTER_BYTES = 4 << 20,
    /* In a longer function, loops stay functions of their own, which compile faster. */
    LONGEST_INLINED = 200,
};

#define SHARED(...) #__VA_ARGS__,
static const char *const prelude[] = {
    "struct Warp;",
#include "vgpu/ptx/form_helpers.inc"
#include "vgpu/translate/interface.inc"
};

typedef struct {
    Text *text;
    Plan plan;
    Translation *translation;
    size_t number; /* of the function */
} Writer;

bool translate_accepts(const Function *function) {
    return function->code.count <= MOST_INSTRUCTIONS &&
           function->register_bytes <= MOST_REGISTER_BYTES;
}

static void write_loops(const Writer *writer) {
    bool is_long = writer->plan.function->code.count > LONGEST_INLINED;
    for (size_t i = 0; i < writer->plan.stages.count; i++) {
        if (!writer->plan.stages.items[i].is_loop)
            continue;
        text_format(writer->text,
                    "static %s void loop_%zu_%zu(unsigned char *restrict frame, "
                    "const PathContext *context, U32 lanes) {\n",
                    is_long ? "__attribute__((noinline))" : "inline", writer->number, i);
        loop_write(writer->text, &writer->plan, writer->plan.stages.items[i]);
        text_format(writer->text, "}\n");
    }
}

/* Returns its index among the callouts. */
static size_t request_callout(const Writer *writer, const uint32_t *instructions, size_t count) {
    CalloutRequest request = {0};
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(request, &writer->plan.function->code.items[instructions[i]]);
    ARRAY_PUSH(writer->translation->requests, request);
    return writer->translation->requests.count - 1;
}

/* Sets `taken` to the lanes for which the instruction's guard holds. */
static void write_guard(const Writer *writer, const Instruction *instruction) {
    if (instruction->is_guarded)
        text_format(writer->text, "taken = lanes & %s*(U32 *)(frame + %u);\n",
                    instruction->guard.negated ? "~" : "", instruction->guard.offset);
    else
        text_format(writer->text, "taken = lanes;\n");
}

static void write_stage(const Writer *writer, uint32_t number) {
    Stage stage = writer->plan.stages.items[number];
    if (stage.is_loop) {
        text_format(writer->text, "loop_%zu_%u(frame, context, lanes);\n", writer->number, number);
        return;
    }
    const uint32_t *instructions = writer->plan.order.items + stage.first;
    const Instruction *first = &writer->plan.function->code.items[instructions[0]];
    size_t callout = request_callout(writer, instructions, stage.end - stage.first);
    write_guard(writer, first);
    text_format(writer->text, "%scallouts[%zu].run(warp, callouts[%zu].argument, taken);\n",
                first->is_guarded ? "if (taken) " : "", callout, callout);
}

static void write_branch(const Writer *writer, uint32_t at) {
    const Instruction *branch = &writer->plan.function->code.items[at];
    write_guard(writer, branch);
    /* A loop goes back to the interpreter now and then, to meet its limits or to yield. */
    bool is_backward = branch->target <= at;
    const char *limits = " && steps < context->most_steps && *context->polls < context->most_polls";
    text_format(writer->text, "if (taken == lanes%s) goto at_%u;\n", is_backward ? limits : "",
                branch->target);
    if (branch->is_guarded)
        text_format(writer->text, "if (taken) ");
}

/* The instruction has been counted as a step, which is undone if the interpreter is to run it. */
static void write_steering(const Writer *writer, uint32_t at) {
    const Instruction *instruction = &writer->plan.function->code.items[at];
    if (instruction->opcode == OP_BRA || instruction->opcode == OP_JUMP) {
        write_branch(writer, at);
    } else if (instruction->is_guarded) {
        write_guard(writer, instruction);
        text_format(writer->text, "if (taken) ");
    } else if (instruction_is_collective(instruction)) {
        text_format(writer->text, "if (!context->collective(warp, callouts[%zu].argument, lanes)) ",
                    request_callout(writer, &at, 1));
    }
    text_format(writer->text, "{ context->steps = steps - 1; return %u; }\n", at);
}

static void write_block(const Writer *writer, BasicBlock block) {
    text_format(writer->text,
                "at_%u: if (%u >= meeting) { context->steps = steps; return %u; }\n"
                "steps += %u;\n",
                block.first, block.first, block.first, block.end - block.first);
    uint32_t staged = 0;
    for (uint32_t i = block.first_stage; i < block.end_stage; i++) {
        write_stage(writer, i);
        staged += writer->plan.stages.items[i].end - writer->plan.stages.items[i].first;
    }
    if (block.first + staged < block.end)
        write_steering(writer, block.end - 1);
}

static void write_function(const Writer *writer) {
    write_loops(writer);
    text_format(writer->text,
                "static unsigned function_%zu(PathContext *context, unsigned at, unsigned lanes, "
                "unsigned meeting) {\n"
                "struct Warp *warp = context->warp;\n"
                "unsigned char *frame = context->registers;\n"
                "const Callout *callouts = context->callouts;\n"
                "unsigned long steps = 0;\n"
                "U32 taken;\n"
                "switch (at) {\n",
                writer->number);
    for (size_t i = 0; i < writer->plan.blocks.count; i++) {
        uint32_t first = writer->plan.blocks.items[i].first;
        text_format(writer->text, "case %u: goto at_%u;\n", first, first);
    }
    text_format(writer->text, "default: context->steps = 0; return at;\n}\n");
    for (size_t i = 0; i < writer->plan.blocks.count; i++)
        write_block(writer, writer->plan.blocks.items[i]);
    text_format(writer->text, "__builtin_trap();\n}\n");
}

char *translate_to_text(Translation *translations, size_t count) {
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(prelude); i++)
        text_format(&text, "%s\n", prelude[i]);
    for (size_t i = 0; i < count; i++) {
        Translation *translation = &translations[i];
        Writer writer = {&text, plan_function(translation->function, translation->constants),
                         translation, i};
        write_function(&writer);
        plan_free(&writer.plan);
    }
    text_format(&text, "const TranslatedCode functions[] = {");
    for (size_t i = 0; i < count; i++)
        text_format(&text, "function_%zu, ", i);
    text_format(&text, "};\n");
    return text_take(&text);
}

void translation_free(Translation *translation) {
    for (size_t i = 0; i < translation->requests.count; i++)
        free(translation->requests.items[i].items);
    free(translation->requests.items);
}
