#include "vgpu/inquiry/numbers.h"

#include <math.h>
#include <string.h>

#include "vgpu/exec/internal.h"

static const struct {
    const char *spelling;
    int precedence;
} operators[OP_COUNT] = {
    [OP_MUL] = {"*", 8}, [OP_DIV] = {"/", 8},  [OP_REM] = {"%", 8},  [OP_ADD] = {"+", 7},
    [OP_SUB] = {"-", 7}, [OP_SHL] = {"<<", 6}, [OP_SHR] = {">>", 6}, [OP_AND] = {"&", 4},
    [OP_XOR] = {"^", 3}, [OP_OR] = {"|", 2},
};

Number number_from(uint64_t bits, PtxType type) {
    if (type == TYPE_F32) {
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (type == TYPE_F64) {
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (type_bits(type) == 64)
        return (int64_t)bits;
    if (type == TYPE_F16 || type == TYPE_BF16)
        return narrow_from_bits((uint16_t)bits, type);
    if (type_bits(type) == 32)
        return (int32_t)bits;
    if (type == TYPE_S16)
        return (int16_t)bits;
    if (type == TYPE_S8)
        return (int8_t)bits;
    return (uint16_t)bits;
}

static int64_t whole(Number number) {
    return fabsl(number) < 0x1p63L ? (int64_t)number : 0;
}

uint64_t number_bits(Number number, PtxType type) {
    uint64_t bits = 0;
    if (type == TYPE_F32)
        memcpy(&bits, &(float){(float)number}, sizeof(float));
    else if (type == TYPE_F64)
        memcpy(&bits, &(double){(double)number}, sizeof(double));
    else if (type == TYPE_F16 || type == TYPE_BF16)
        bits = narrow_to_bits((double)number, type, 0);
    else
        bits = (uint64_t)whole(number);
    return bits;
}

Name number_name(uint64_t bits, PtxType type) {
    Name name;
    SET_FIELD(name.text, type_is_float(type) ? "%.6Lg" : "%.0Lf", number_from(bits, type));
    return name;
}

bool number_has_operator(Opcode opcode) {
    return operators[opcode].spelling != NULL;
}

const char *number_operator(Opcode opcode, int *precedence) {
    if (precedence)
        *precedence = operators[opcode].precedence;
    return operators[opcode].spelling;
}

Number number_apply(Opcode opcode, PtxType type, Number a, Number b) {
    switch (opcode) {
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_DIV:
        return type_is_float(type) ? a / b : truncl(a / b);
    case OP_REM:
        return fmodl(a, b);
    case OP_SHL:
        return (int64_t)((uint64_t)whole(a) << (whole(b) & 63));
    case OP_SHR:
        return whole(a) >> (whole(b) & 63);
    case OP_MIN:
        return fminl(a, b);
    case OP_MAX:
        return fmaxl(a, b);
    case OP_AND:
        return whole(a) & whole(b);
    case OP_OR:
        return whole(a) | whole(b);
    default:
        return whole(a) ^ whole(b);
    }
}

const char *number_relation(unsigned relations) {
    static const char *const spellings[] = {"?", "<", "==", "<=", ">", "!=", ">=", "?"};
    return spellings[relations & (RELATION_LESS | RELATION_EQUAL | RELATION_GREATER)];
}
