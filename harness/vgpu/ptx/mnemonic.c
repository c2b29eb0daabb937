/* Reads a spelling such as `atom.global.add.f32` into an instruction's fields. */
#include <string.h>

#include "vgpu/ptx/parser.h"

static const struct {
    const char *spelling;
    unsigned fewest_operands;
} opcodes[] = {
#define X(id, spelling, operands) {spelling, operands},
    PTX_OPCODES(X)
#undef X
};

static const struct {
    const char *spelling;
    PtxType type;
} types[] = {
    {"pred", TYPE_PRED},     {"b8", TYPE_U8},       {"b16", TYPE_U16},
    {"b32", TYPE_U32},       {"b64", TYPE_U64},     {"u8", TYPE_U8},
    {"u16", TYPE_U16},       {"u32", TYPE_U32},     {"u64", TYPE_U64},
    {"s8", TYPE_S8},         {"s16", TYPE_S16},     {"s32", TYPE_S32},
    {"s64", TYPE_S64},       {"f32", TYPE_F32},     {"f64", TYPE_F64},
    {"f16", TYPE_F16},       {"f16x2", TYPE_F16X2}, {"bf16", TYPE_BF16},
    {"bf16x2", TYPE_BF16X2}, {"tf32", TYPE_TF32},   {"e4m3", TYPE_E4M3},
    {"e4m3x2", TYPE_E4M3X2}, {"e5m2", TYPE_E5M2},   {"e5m2x2", TYPE_E5M2X2},
    {"s16x2", TYPE_S16X2},   {"u16x2", TYPE_U16X2}, {"s4", TYPE_S4},
    {"u4", TYPE_U4},         {"s2", TYPE_S2},       {"u2", TYPE_U2},
    {"b1", TYPE_B1},
};

enum {
    LT = RELATION_LESS,
    EQ = RELATION_EQUAL,
    GT = RELATION_GREATER,
    UN = RELATION_UNORDERED,
};

/* Each sets the fields that it names. */
static const struct {
    const char *spelling;
    uint32_t flags;
    uint8_t space, rounding, relations, mode, vector;
} modifiers[] = {
    {"global", .space = SPACE_GLOBAL},
    {"const", .space = SPACE_CONST},
    {"shared", .space = SPACE_SHARED},
    {"shared::cta", .space = SPACE_SHARED},
    {"shared::cluster", .space = SPACE_SHARED}, /* each block is a cluster by itself */
    {"local", .space = SPACE_LOCAL},
    {"param", .space = SPACE_PARAM},
    {"param::entry", .space = SPACE_PARAM},
    {"param::func", .space = SPACE_PARAM},
    {"v2", .vector = 2},
    {"v4", .vector = 4},
    {"rz", .rounding = ROUND_ZERO},
    {"rm", .rounding = ROUND_DOWN},
    {"rp", .rounding = ROUND_UP},
    {"rna", .rounding = ROUND_NEAREST_AWAY},
    {"rni", FLAG_INTEGRAL, .rounding = ROUND_NEAREST},
    {"rzi", FLAG_INTEGRAL, .rounding = ROUND_ZERO},
    {"rmi", FLAG_INTEGRAL, .rounding = ROUND_DOWN},
    {"rpi", FLAG_INTEGRAL, .rounding = ROUND_UP},
    {"eq", .relations = EQ},
    {"ne", .relations = LT | GT},
    {"lt", .relations = LT},
    {"le", .relations = LT | EQ},
    {"gt", .relations = GT},
    {"ge", .relations = GT | EQ},
    {"lo", FLAG_LO, .relations = LT},
    {"ls", .relations = LT | EQ},
    {"hi", FLAG_HI, .relations = GT},
    {"hs", .relations = GT | EQ},
    {"equ", .relations = UN | EQ},
    {"neu", .relations = UN | LT | GT},
    {"ltu", .relations = UN | LT},
    {"leu", .relations = UN | LT | EQ},
    {"gtu", .relations = UN | GT},
    {"geu", .relations = UN | GT | EQ},
    {"num", .relations = LT | EQ | GT},
    {"nan", .relations = UN},
    {"and", .mode = MODE_AND},
    {"or", .mode = MODE_OR},
    {"xor", .mode = MODE_XOR},
    {"add", .mode = MODE_ADD},
    {"min", .mode = MODE_MIN},
    {"max", .mode = MODE_MAX},
    {"inc", .mode = MODE_INC},
    {"dec", .mode = MODE_DEC},
    {"exch", .mode = MODE_EXCH},
    {"cas", .mode = MODE_CAS},
    {"popc", .mode = MODE_POPC},
    {"up", .mode = MODE_UP},
    {"down", .mode = MODE_DOWN},
    {"bfly", .mode = MODE_BFLY},
    {"idx", .mode = MODE_IDX},
    {"all", .mode = MODE_ALL},
    {"any", .mode = MODE_ANY},
    {"uni", .mode = MODE_UNI},
    {"ballot", .mode = MODE_BALLOT},
    {"l", .mode = MODE_LEFT},
    {"r", .mode = MODE_RIGHT},
    {"finite", .mode = MODE_FINITE},
    {"infinite", .mode = MODE_INFINITE},
    {"number", .mode = MODE_NUMBER},
    {"notanumber", .mode = MODE_NOT_A_NUMBER},
    {"normal", .mode = MODE_NORMAL},
    {"subnormal", .mode = MODE_SUBNORMAL},
    {"f4e", .mode = MODE_F4E},
    {"b4e", .mode = MODE_B4E},
    {"rc8", .mode = MODE_RC8},
    {"ecl", .mode = MODE_ECL},
    {"ecr", .mode = MODE_ECR},
    {"rc16", .mode = MODE_RC16},
    {"pack", .mode = MODE_PACK},
    {"relu", .flags = FLAG_RELU},
    {"satfinite", .flags = FLAG_FINITE},
    {"NaN", .flags = FLAG_KEEPS_NAN},
    {"xorsign", .mode = MODE_XOR},
    {"abs", .mode = MODE_XOR}, /* the two come together */
    {"ftz", .flags = FLAG_FTZ},
    {"sat", .flags = FLAG_SAT},
    {"approx", .flags = FLAG_APPROX},
    {"full", .flags = FLAG_APPROX},
    {"wide", .flags = FLAG_WIDE},
    {"cc", .flags = FLAG_CC},
    {"to", .flags = FLAG_TO},
    {"clamp", .flags = FLAG_CLAMP},
    {"shiftamt", .flags = FLAG_SHIFTAMT},
    {"volatile", .flags = FLAG_VOLATILE},
    {"cv", .flags = FLAG_VOLATILE},
    {"nc", .flags = FLAG_READ_ONLY},
    {"relaxed", .flags = FLAG_RELAXED},
    {"acquire", .flags = FLAG_RELAXED | FLAG_ACQUIRE},
    {"release", .flags = FLAG_RELAXED | FLAG_RELEASE},
    {"acq_rel", .flags = FLAG_RELAXED | FLAG_ACQUIRE | FLAG_RELEASE},
    {"cta", .flags = FLAG_BLOCK_SCOPE},
    {"async", .flags = FLAG_ASYNC},
    {"commit_group", .mode = MODE_COMMIT},
    {"wait_group", .mode = MODE_WAIT},
    {"wait_all", .mode = MODE_WAIT_ALL},
    {"mbarrier", .mode = MODE_ARRIVE_LATER},
    {"noinc", .mode = MODE_ARRIVE_LATER_COUNTED},
    {"init", .mode = MODE_INIT},
    {"inval", .mode = MODE_INVALIDATE},
    {"test_wait", .mode = MODE_TEST},
    {"try_wait", .mode = MODE_TEST},
    {"parity", .mode = MODE_TEST_PARITY},
    {"pending_count", .mode = MODE_PENDING_COUNT},
    {"expect_tx", .mode = MODE_EXPECT_BYTES},
    {"complete_tx", .mode = MODE_COMPLETE_BYTES},
    {"arrive_drop", .mode = MODE_ARRIVE_AND_DROP},
    {"arrive", .flags = FLAG_ARRIVE},
    {"red", .flags = FLAG_REDUCE},
    {"warp", .flags = FLAG_WARP},
    {"aligned", .flags = FLAG_ALIGNED},
};

/* Defaults, wide scopes and cache hints: none changes a result when one warp runs at a time. */
static const char *const without_effect[] = {
    "rn", "sync", "wrap", "weak", "sc", "gpu", "sys", "noComplete", "gl",   "ca",
    "cg", "cs",   "lu",   "wb",   "wt", "L1",  "L2",  "noftz",      "mmio", "cluster"};

PtxType ptx_type_named(Token spelling) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (token_is(spelling, types[i].spelling))
            return types[i].type;
    return TYPE_NONE;
}

unsigned ptx_fewest_operands(Opcode opcode) {
    return opcodes[opcode].fewest_operands;
}

bool ptx_apply_modifier(Token word, Instruction *instruction) {
    PtxType type = ptx_type_named(word);
    if (type != TYPE_NONE) {
        if (instruction->source_type)
            return type == instruction->source_type || instruction->mode == MODE_PACK;
        if (instruction->type)
            instruction->source_type = (uint8_t)type;
        else
            instruction->type = (uint8_t)type;
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(modifiers); i++) {
        if (!token_is(word, modifiers[i].spelling))
            continue;
        instruction->flags |= modifiers[i].flags;
        instruction->space = MAX_OF(instruction->space, modifiers[i].space);
        instruction->rounding = MAX_OF(instruction->rounding, modifiers[i].rounding);
        instruction->relations = MAX_OF(instruction->relations, modifiers[i].relations);
        instruction->mode = MAX_OF(instruction->mode, modifiers[i].mode);
        instruction->vector = MAX_OF(instruction->vector, modifiers[i].vector);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(without_effect); i++)
        if (token_is(word, without_effect[i]))
            return true;
    /* A hint for a cache, such as L2::128B. */
    return word.length > 4 && word.start[0] == 'L' && word.start[2] == ':';
}

Token ptx_next_word(Token *rest) {
    const char *dot = memchr(rest->start, '.', rest->length);
    Token piece = {TOKEN_WORD, rest->start, dot ? (size_t)(dot - rest->start) : rest->length};
    size_t used = piece.length + (dot ? 1 : 0);
    rest->start += used;
    rest->length -= used;
    return piece;
}

bool ptx_decode_mnemonic(Token mnemonic, Instruction *instruction) {
    Token whole = mnemonic;
    Token name = ptx_next_word(&mnemonic);
    size_t opcode = 0;
    while (opcode < OP_COUNT && !token_is(name, opcodes[opcode].spelling))
        opcode++;
    if (opcode == OP_COUNT)
        return false;
    instruction->opcode = (uint8_t)opcode;
    instruction->vector = 1;
    while (mnemonic.length > 0)
        if (!ptx_apply_modifier(ptx_next_word(&mnemonic), instruction))
            return false;
    /* An instruction has one mode, so it cannot be both arrive_drop and expect_tx. */
    return instruction->mode != MODE_ARRIVE_AND_DROP || !token_contains(whole, "expect_tx");
}

const char *ptx_opcode_spelling(Opcode opcode) {
    return opcodes[opcode].spelling;
}
