#include "random_kernel.h"

#include <inttypes.h>
#include <stdlib.h>

#include "support/random.h"
#include "vgpu/ptx/forms.h"

enum {
    VARIABLES = 4, /* of each class: they are set many times, and all other registers once */
    STATEMENTS = 36,
    DEEPEST = 3,
};

typedef enum {
    CLASS_PREDICATE,
    CLASS_WORD,
    CLASS_PAIR,
    CLASS_COUNT
} Class;

typedef struct {
    char text[32];
} Name;

typedef struct {
    Text text;
    uint64_t state;
    unsigned *next_form;
    unsigned next_number;
    ARRAY_OF(unsigned) known[CLASS_COUNT]; /* the registers that every thread here has set */
    unsigned depth;
    bool is_converged; /* all of the block's threads are here */
} Writer;

#define WRITE(...) text_format(&writer->text, __VA_ARGS__)

static unsigned below(Writer *writer, size_t limit) {
    return (unsigned)(random_next(&writer->state) % limit);
}

static Name register_name(Class class, unsigned number) {
    Name name;
    SET_FIELD(name.text, "%%%c%u", "prd"[class], number);
    return name;
}

/* Half the time a recent one, so that results feed each other. */
static Name any_register(Writer *writer, Class class) {
    size_t count = writer->known[class].count;
    size_t back = below(writer, below(writer, 2) ? count : VARIABLES);
    return register_name(class, writer->known[class].items[count - 1 - back]);
}

static Name source(Writer *writer, Class class) {
    static const char *const specials[] = {"%tid.x", "%tid.y", "%ctaid.x", "%ntid.x", "%laneid"};
    Name name = any_register(writer, class);
    unsigned choice = below(writer, 12);
    if (choice == 0 && class == CLASS_WORD)
        SET_FIELD(name.text, "%s", specials[below(writer, COUNT_OF(specials))]);
    else if (choice == 1)
        SET_FIELD(name.text, "%" PRIu64, random_next(&writer->state) >> below(writer, 64));
    else if (choice == 2 && class == CLASS_PREDICATE)
        SET_FIELD(name.text, "!%.20s", any_register(writer, class).text);
    return name;
}

/* Call it after choosing the instruction's sources. */
static Name result(Writer *writer, Class class) {
    if (below(writer, 3) == 0)
        return register_name(class, below(writer, VARIABLES));
    ARRAY_PUSH(writer->known[class], writer->next_number++);
    return register_name(class, ARRAY_LAST(writer->known[class]));
}

static Class class_of(Kind kind) {
    if (kind == KIND_PRED)
        return CLASS_PREDICATE;
    return kind_width(kind) == WIDTH_32 ? CLASS_WORD : CLASS_PAIR;
}

static void write_type(Writer *writer, uint32_t types) {
    static const char *const names[] = {"",
                                        ".pred",
                                        ".u8",
                                        ".u16",
                                        ".u32",
                                        ".u64",
                                        ".s8",
                                        ".s16",
                                        ".s32",
                                        ".s64",
                                        [TYPE_F32] = ".f32",
                                        ".f64",
                                        ".f16",
                                        ".f16x2",
                                        ".bf16",
                                        ".bf16x2",
                                        ".tf32"};
    unsigned type = 0;
    do
        type = below(writer, COUNT_OF(names));
    while (!(types >> type & 1));
    WRITE("%s", names[type]);
}

static void write_mnemonic(Writer *writer, const Form *form) {
    static const char *const relations[] = {"",     ".lt",  ".eq",  ".le",  ".gt",  ".ne",
                                            ".ge",  ".num", ".nan", ".ltu", ".equ", ".leu",
                                            ".gtu", ".neu", ".geu", "",     ""};
    static const char *const roundings[] = {"", ".rz", ".rm", ".rp", ".rna"};
    static const struct {
        uint32_t flag;
        const char *spelling;
    } flags[] = {{FLAG_INTEGRAL, "i"}, {FLAG_FTZ, ".ftz"},      {FLAG_SAT, ".sat"},
                 {FLAG_LO, ".lo"},     {FLAG_HI, ".hi"},        {FLAG_TO, ".to"},
                 {FLAG_WIDE, ".wide"}, {FLAG_APPROX, ".approx"}};
    bool is_to_nearest_integer = (form->flags & FLAG_INTEGRAL) && form->rounding == ROUND_NEAREST;
    WRITE("%s%s%s", ptx_opcode_spelling(form->opcode), relations[form->relations],
          is_to_nearest_integer ? ".rn" : roundings[form->rounding]);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (form->flags & flags[i].flag)
            WRITE("%s", flags[i].spelling);
    if (form->opcode == OP_SHF)
        WRITE("%s", form->mode == MODE_LEFT ? ".l" : ".r");
    if (form->opcode == OP_CVTA)
        WRITE(".shared");
    write_type(writer, form->types);
    write_type(writer, form->source_types);
}

/* So that nearly every result reaches the output. Floats are often left out of it, or no chain of
 * them would be free of the device's NaN. */
static void absorb(Writer *writer, Name name, Kind kind) {
    if (kind == KIND_F32 && below(writer, 2))
        WRITE("min.f32 %%least, %%least, %s;\n", name.text);
    else if (kind == KIND_PRED)
        WRITE("selp.b32 %%t, 77, 5, %s; mad.lo.u32 %%hash, %%hash, 33, %%t;\n", name.text);
    else if (class_of(kind) == CLASS_WORD)
        WRITE("mad.lo.u32 %%hash, %%hash, 33, %s;\n", name.text);
    else
        WRITE("add.u64 %%total, %%total, %s;\n", name.text);
}

static void write_form(Writer *writer) {
    const Form *form = &ptx_forms[(*writer->next_form)++ % ptx_form_count];
    Name sources[FORM_OPERANDS];
    unsigned count = 1;
    for (; count < FORM_OPERANDS && form->kinds[count] != KIND_NONE; count++)
        sources[count] = source(writer, class_of(form->kinds[count]));
    Name name = result(writer, class_of(form->kinds[0]));
    if (form->opcode == OP_PACK) {
        WRITE("mov.b%d %s, {%s, %s", kind_width(form->kinds[0]) * 8, name.text, sources[1].text,
              sources[2].text);
        WRITE("};\n");
    } else {
        write_mnemonic(writer, form);
        WRITE(" %s", name.text);
        for (unsigned i = 1; i < count; i++)
            WRITE(", %s", sources[i].text);
        WRITE(";\n");
    }
    absorb(writer, name, form->kinds[0]);
}

static void write_guarded(Writer *writer) {
    Name guard = any_register(writer, CLASS_PREDICATE);
    Name value = any_register(writer, CLASS_WORD);
    WRITE("@%s%s xor.b32 %%r%u, %s, %%hash;\n", below(writer, 2) ? "!" : "", guard.text,
          below(writer, VARIABLES), value.text);
}

/* Sets %t to a multiple of `size` below 2048: consecutive, by rows, the same for all, or scattered.
 */
static void write_offset(Writer *writer, unsigned size) {
    static const char *const indices[] = {"%thread", "%tid.x", "%tid.y", "%ctaid.x", "%hash"};
    WRITE("mul.lo.u32 %%t, %s, %u; and.b32 %%t, %%t, 2047;\n",
          indices[below(writer, COUNT_OF(indices))], size);
}

static void write_loads(Writer *writer) {
    static const struct {
        const char *type;
        unsigned size;
    } shapes[] = {{"u32", 4}, {"f32", 4}, {"u32", 4}, {"u8", 1}, {"s16", 2}, {"u64", 8}};
    unsigned shape = below(writer, COUNT_OF(shapes));
    unsigned size = shapes[shape].size;
    const char *space = below(writer, 4) ? ".global" : "";
    write_offset(writer, size);
    WRITE("cvt.u64.u32 %%at, %%t; add.u64 %%at, %%at, %%in;\n");
    for (unsigned i = below(writer, 4); i < 4; i++) {
        Name name = result(writer, size == 8 ? CLASS_PAIR : CLASS_WORD);
        WRITE("ld%s.%s %s, [%%at + %u];\n", space, shapes[shape].type, name.text,
              below(writer, 64) * size);
        absorb(writer, name, size == 8 ? KIND_U64 : KIND_U32);
    }
}

static void write_vectors(Writer *writer) {
    write_offset(writer, 16);
    WRITE("cvt.u64.u32 %%at, %%t; add.u64 %%at, %%at, %%in;"
          "st.global.v2.u32 [%%mine + 128], {%%r0, %%r1};"
          "ld.global.v4.u32 {%%r1, %%r0, %%t, %%r3}, [%%at];"
          "ld.global.v2.u32 {%%r2, %%t}, [%%mine + 128];\n");
}

static void write_local(Writer *writer) {
    Name value = any_register(writer, CLASS_WORD);
    WRITE("and.b32 %%t, %%hash, 12; cvt.u64.u32 %%at, %%t; add.s64 %%at, %%at, %%array;"
          "st.local.u32 [%%at], %s;\n",
          value.text);
    Name name = result(writer, CLASS_WORD);
    WRITE("ld.local.u32 %s, [%%array + %u];\n", name.text, 4 * below(writer, 4));
    absorb(writer, name, KIND_U32);
}

static void write_atomics(Writer *writer) {
    Name value = any_register(writer, CLASS_WORD);
    WRITE("and.b32 %%t, %%hash, 60; cvt.u64.u32 %%at, %%t; add.u64 %%at, %%at, %%out;"
          "red.global.add.u32 [%%at], %s; atom.shared.xor.b32 _, [mixed], %s;\n",
          value.text, value.text);
}

static void write_call(Writer *writer) {
    Name value = any_register(writer, CLASS_WORD);
    Name name = result(writer, CLASS_WORD);
    WRITE("{ .param .b32 a; .param .b32 b; st.param.b32 [a], %s; call (b), steps, (a);"
          "ld.param.b32 %s, [b]; }\n",
          value.text, name.text);
    absorb(writer, name, KIND_U32);
}

static void write_exchange(Writer *writer) {
    WRITE("st.shared.u32 [%%cell], %s; bar.sync 0;\n", any_register(writer, CLASS_WORD).text);
    write_offset(writer, 4);
    WRITE("and.b32 %%t, %%t, 63; add.u32 %%t, %%t, cells;\n");
    for (unsigned i = 0; i < 2; i++) {
        Name name = result(writer, CLASS_WORD);
        WRITE("ld.shared.u32 %s, [%%t + %u];\n", name.text, 4 * below(writer, 16));
    }
    WRITE("bar.red.popc.u32 %%t, 0, %s; add.u32 %%hash, %%hash, %%t;\n",
          any_register(writer, CLASS_PREDICATE).text);
}

static void write_collective(Writer *writer) {
    static const char *const shuffles[] = {"up", "down", "bfly", "idx"};
    static const char *const others[] = {"match.any.sync.b32", "match.any.sync.b32",
                                         "redux.sync.add.s32", "redux.sync.min.s32",
                                         "redux.sync.max.u32", "redux.sync.xor.b32"};
    Name value = any_register(writer, CLASS_WORD);
    Name amount = source(writer, CLASS_WORD);
    Name test = any_register(writer, CLASS_PREDICATE);
    Name name = result(writer, CLASS_WORD);
    unsigned choice = below(writer, 5);
    if (choice < 2)
        WRITE("shfl.sync.%s.b32 %s|%%p0, %s, %s, %u, -1;\n", shuffles[below(writer, 4)], name.text,
              value.text, amount.text, (below(writer, 2) * 0x1800) | below(writer, 2) * 31);
    else if (choice == 2)
        WRITE("vote.sync.ballot.b32 %s, %s, -1; vote.sync.any.pred %%p1, !%s, -1;"
              "bar.warp.sync -1;\n",
              name.text, test.text, test.text);
    else
        WRITE("%s %s, %s, -1;\n", others[below(writer, COUNT_OF(others))], name.text, value.text);
    absorb(writer, name, KIND_U32);
}

static void write_statements(Writer *writer, unsigned count);

static void write_nested(Writer *writer, bool is_converged) {
    bool was_converged = writer->is_converged;
    writer->is_converged &= is_converged;
    writer->depth++;
    write_statements(writer, 1 + below(writer, 5));
    writer->depth--;
    writer->is_converged = was_converged;
}

static void write_arm(Writer *writer) {
    size_t counts[CLASS_COUNT];
    for (size_t i = 0; i < CLASS_COUNT; i++)
        counts[i] = writer->known[i].count;
    write_nested(writer, false);
    for (size_t i = 0; i < CLASS_COUNT; i++)
        writer->known[i].count = counts[i];
}

static void write_choice(Writer *writer) {
    unsigned label = writer->next_number++;
    WRITE("@%s bra else_%u;\n", any_register(writer, CLASS_PREDICATE).text, label);
    write_arm(writer);
    WRITE("bra end_%u; else_%u:\n", label, label);
    write_arm(writer);
    WRITE("end_%u:\n", label);
}

static void write_loop(Writer *writer) {
    unsigned number = writer->next_number++;
    bool is_uniform = below(writer, 2);
    WRITE("and.b32 %%r%u, %s, 3; again_%u:\n", number, is_uniform ? "%ctaid.x" : "%hash", number);
    write_nested(writer, is_uniform);
    WRITE("sub.s32 %%r%u, %%r%u, 1; setp.ge.s32 %%p%u, %%r%u, 0; @%%p%u bra again_%u;\n", number,
          number, number, number, number, number);
}

static void write_statements(Writer *writer, unsigned count) {
    static void (*const anywhere[])(Writer *) = {write_loads,  write_loads, write_vectors,
                                                 write_local,  write_call,  write_atomics,
                                                 write_guarded};
    for (unsigned i = 0; i < count; i++) {
        unsigned choice = below(writer, 32);
        if (choice < COUNT_OF(anywhere))
            anywhere[choice](writer);
        else if (choice < 9 && writer->depth < DEEPEST)
            write_choice(writer);
        else if (choice < 11 && writer->depth < DEEPEST)
            write_loop(writer);
        else if (choice < 12 && writer->is_converged)
            write_exchange(writer);
        else if (choice < 15 && writer->is_converged)
            write_collective(writer);
        else
            write_form(writer);
    }
}

static void write_beginning(Writer *writer) {
    WRITE(".func (.param .b32 count) steps(.param .b32 from) { .reg .b32 n, r; .reg .pred p;"
          "ld.param.b32 n, [from]; and.b32 n, n, 7; mov.b32 r, 1; setp.eq.b32 p, n, 0; @p bra done;"
          "sub.u32 n, n, 1; { .param .b32 a; .param .b32 b; st.param.b32 [a], n;"
          "call (b), steps, (a); ld.param.b32 r, [b]; } mad.lo.u32 r, r, 3, n;"
          "done: st.param.b32 [count], r; ret; }\n"
          ".entry k(.param .u64 input, .param .u64 output) {\n"
          ".reg .pred %%p<999>; .reg .b32 %%r<999>; .reg .b64 %%d<999>;"
          ".reg .b32 %%t, %%hash, %%least, %%thread, %%cell;"
          ".reg .b64 %%in, %%out, %%at, %%mine, %%total, %%array, %%SPL;"
          ".local .align 4 .b8 depot[16]; .shared .align 4 .b8 cells[%d]; .shared .b32 mixed;"
          "ld.param.u64 %%in, [input]; ld.param.u64 %%out, [output];"
          "mov.u64 %%SPL, depot; add.u64 %%array, %%SPL, 0;"
          "st.local.v4.u32 [%%array], {1, 2, 3, 4};"
          "mad.lo.u32 %%thread, %%tid.y, %%ntid.x, %%tid.x; mad.lo.u32 %%cell, %%thread, 4, cells;"
          "mad.lo.u32 %%hash, %%ctaid.x, %d, %%thread; mul.wide.u32 %%mine, %%hash, %d;"
          "add.u64 %%mine, %%mine, %%out; add.u64 %%mine, %%mine, %d;"
          "mov.b64 %%total, 0; mov.f32 %%least, 0f7fffffff;"
          "mul.wide.u32 %%at, %%thread, 8; add.u64 %%at, %%at, %%in;\n",
          4 * RANDOM_MOST_THREADS, RANDOM_MOST_THREADS, RANDOM_THREAD_OUTPUT_BYTES,
          RANDOM_SHARED_OUTPUT_BYTES);
    for (unsigned i = 0; i < VARIABLES; i++) {
        WRITE("ld.global.u32 %%r%u, [%%at + %u]; ld.global.u64 %%d%u, [%%at + %u];"
              "setp.lt.u32 %%p%u, %%thread, %u;\n",
              i, 4 * i, i, 1024 * i, i, 1 + 21 * i);
        for (size_t class = 0; class < CLASS_COUNT; class ++)
            ARRAY_PUSH(writer->known[class], i);
    }
    /* Results of these are the same for the whole block. */
    for (unsigned i = 0; i < 2; i++) {
        ARRAY_PUSH(writer->known[CLASS_WORD], writer->next_number++);
        WRITE("mad.lo.u32 %%r%u, %%ctaid.x, %%ntid.x, %u;\n", writer->next_number - 1, i);
    }
}

static void write_ending(Writer *writer) {
    WRITE("bar.sync 0; ld.shared.u32 %%t, [mixed]; @%%p2 ret;"
          "st.global.v4.u32 [%%mine], {%%hash, %%least, %%t, %%t};"
          "st.global.u64 [%%mine + 16], %%total;\n");
    for (unsigned i = 0; i < VARIABLES; i++)
        WRITE("st.global.u32 [%%mine + %u], %%r%u; st.global.u64 [%%mine + %u], %%d%u;"
              "@%%p%u st.global.u8 [%%mine + %u], 1;\n",
              32 + 4 * i, i, 64 + 8 * i, i, i, 96 + i);
    WRITE("}\n");
}

char *random_kernel(uint64_t seed, unsigned *next_form) {
    Writer writer = {.state = seed, .next_number = VARIABLES, .is_converged = true};
    writer.next_form = next_form;
    write_beginning(&writer);
    write_statements(&writer, STATEMENTS);
    write_ending(&writer);
    for (size_t i = 0; i < CLASS_COUNT; i++)
        free(writer.known[i].items);
    return text_take(&writer.text);
}
