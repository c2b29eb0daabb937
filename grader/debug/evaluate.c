#include "debug/evaluate.h"

#include <string.h>

#include "debug/arithmetic.h"
#include "debug/constants.h"

enum {
    MOST_EXPANSIONS = 50, /* of macros, which may name each other or themselves */
};

typedef struct {
    const Viewpoint *view;
    Error *error;
    unsigned expansions;
} Evaluation;

static bool evaluate_node(Evaluation *run, const Expression *node, Value *value);

/* ---- Names. */

static bool refuse_name(const DebugInfo *info, const char *name, Error *error) {
    char *declaration = g_strdup_printf("\\bbool\\s+%s\\b", name);
    bool is_bool = false;
    for (size_t i = 0; i < info->source->files.count; i++)
        is_bool |=
            g_regex_match_simple(declaration, info->source->files.items[i].text, G_REGEX_RAW, 0);
    g_free(declaration);
    return error_set(error, "there is no variable `%s` here%s", name,
                     is_bool ? "; nvcc may leave a `bool` out of its debug information, so use the "
                               "expression that sets it"
                             : "");
}

static bool read_variable(const Evaluation *run, const DebugVariable *variable, Value *value) {
    switch (value_of_variable(run->view, variable, value)) {
    case VARIABLE_FOUND:
        return true;
    case VARIABLE_UNSET:
        return error_set(run->error, "`%s` has no value yet", variable->name);
    default:
        return error_set(run->error, "nvcc's debug information does not say where `%s` is",
                         variable->name);
    }
}

/* In a method or a lambda, the name may be that of a member of `*this`. */
static const DebugVariable *find_in_this(const DebugInfo *info, const Scope *scope,
                                         const char *name, Member *member) {
    const DebugVariable *this = debug_info_variable(info, scope, "this");
    bool has_it = this && this->type->kind == CTYPE_POINTER &&
                  ctype_find_member(this->type->target, name, member);
    return has_it ? this : NULL;
}

static bool find_literal(const DebugInfo *info, const char *name, Value *value) {
    uint64_t bits = strcmp(name, "true") == 0;
    const CType *type = ctypes_enumerator(&info->types, name, &bits);
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0)
        type = &ctype_bool;
    else if (strcmp(name, "nullptr") == 0 || strcmp(name, "NULL") == 0)
        type = &ctype_long;
    *value = value_of_bits(type, bits);
    return type != NULL;
}

static bool expand(Evaluation *run, const char *name, const char *text, Value *value) {
    Expression *meaning = NULL;
    if (++run->expansions <= MOST_EXPANSIONS)
        meaning = constants_parse(run->view->info, text, run->error);
    if (!meaning)
        return error_set(run->error, "`%s` stands for `%.200s`, which has no value here", name,
                         text);
    bool ok = evaluate_node(run, meaning, value);
    expression_free(meaning);
    return ok;
}

static bool evaluate_name(Evaluation *run, const char *name, Value *value) {
    const Viewpoint *view = run->view;
    if (value_is_builtin(name))
        return value_of_builtin(view, name, value) ||
               error_set(run->error, "`%s` has a value only in a kernel", name);
    const DebugVariable *variable = debug_info_variable(view->info, view->entry.scope, name);
    bool is_global = variable && variable == debug_info_variable(view->info, NULL, name);
    Member member;
    const DebugVariable *this =
        !variable || is_global ? find_in_this(view->info, view->entry.scope, name, &member) : NULL;
    uint64_t address;
    if (this)
        return read_variable(run, this, value) && value_bits(view, *value, &address, run->error) &&
               value_member(view, value_at(this->type->target, address), &member, value,
                            run->error);
    if (variable)
        return read_variable(run, variable, value);
    if (find_literal(view->info, name, value))
        return true;
    const char *text = constants_find(view->info, name);
    if (text)
        return expand(run, name, text, value);
    if (!view->entry.frame)
        return error_set(run->error, "there is no variable `%s`, since no thread is in focus",
                         name);
    return refuse_name(view->info, name, run->error);
}

bool evaluate_check_names(DebugInfo *info, const Scope *scope, const Expression *expression,
                          Error *error) {
    const char *name = expression->name;
    Member member;
    Value value;
    if (expression->kind == NODE_NAME)
        return value_is_builtin(name) || debug_info_variable(info, scope, name) ||
               find_in_this(info, scope, name, &member) || find_literal(info, name, &value) ||
               constants_find(info, name) || refuse_name(info, name, error);
    for (size_t i = 0; i < COUNT_OF(expression->operands) && expression->operands[i]; i++)
        if (!evaluate_check_names(info, scope, expression->operands[i], error))
            return false;
    return true;
}

/* ---- Operators. */

/* An array stands for a pointer to its first element. */
static bool to_scalar(const Evaluation *run, Value value, Scalar *scalar) {
    if (value.type->kind == CTYPE_ARRAY && value.is_in_memory) {
        *scalar =
            (Scalar){ctypes_pointer(&run->view->info->types, value.type->target), value.address};
        return true;
    }
    scalar->type = value.type;
    return value_bits(run->view, value, &scalar->bits, run->error);
}

static bool evaluate_scalar(Evaluation *run, const Expression *node, Scalar *scalar) {
    Value value;
    return evaluate_node(run, node, &value) && to_scalar(run, value, scalar);
}

static bool give(Scalar scalar, Value *value) {
    *value = value_of_bits(scalar.type, scalar.bits);
    return true;
}

static bool dereference(const Evaluation *run, Scalar pointer, Value *value) {
    if (pointer.type->kind != CTYPE_POINTER)
        return error_set(run->error, "only a pointer or an array has elements");
    if (pointer.type->target->kind == CTYPE_VOID)
        return error_set(run->error, "a `void *` needs a cast first, as in *(float *)p");
    *value = value_at(pointer.type->target, pointer.bits);
    return true;
}

static bool evaluate_member(Evaluation *run, const Expression *node, Value *value) {
    Value whole;
    Scalar pointer;
    if (!evaluate_node(run, node->operands[0], &whole))
        return false;
    if (whole.type->kind == CTYPE_POINTER &&
        !(to_scalar(run, whole, &pointer) && dereference(run, pointer, &whole)))
        return false;
    Member member;
    if (ctype_find_member(whole.type, node->name, &member))
        return value_member(run->view, whole, &member, value, run->error);
    Text type = {0};
    ctype_append_name(&type, whole.type);
    SET_FIELD(run->error->message, "`%s` has no member `%s`", text_string(&type), node->name);
    text_free(&type);
    return false;
}

static bool evaluate_repeat(Evaluation *run, const Expression *node, Value *value) {
    Scalar count;
    if (!evaluate_node(run, node->operands[0], value) ||
        !evaluate_scalar(run, node->operands[1], &count))
        return false;
    if (!value->is_in_memory || value->type->kind == CTYPE_POINTER)
        return error_set(run->error, "`@` follows an element of an array, as in a[0]@8");
    if (!ctype_is_integer(count.type) || count.bits == 0 || count.bits > UINT32_MAX)
        return error_set(run->error, "a count of 1 or more must follow `@`");
    value->type = ctypes_array(&run->view->info->types, value->type, count.bits);
    return true;
}

static bool evaluate_logical(Evaluation *run, const Expression *node, Value *value) {
    Scalar scalar;
    if (!evaluate_scalar(run, node->operands[0], &scalar))
        return false;
    bool truth = scalar_is_true(scalar);
    if (node->kind == NODE_CHOICE)
        return evaluate_node(run, node->operands[truth ? 1 : 2], value);
    if (node->kind == NODE_NOT)
        return give((Scalar){&ctype_bool, !truth}, value);
    bool is_decided = truth == (node->kind == NODE_OR);
    return (is_decided || evaluate_scalar(run, node->operands[1], &scalar)) &&
           give((Scalar){&ctype_bool, scalar_is_true(scalar)}, value);
}

static bool evaluate_address(Evaluation *run, const Expression *node, Value *value) {
    if (!evaluate_node(run, node->operands[0], value))
        return false;
    if (!value->is_in_memory)
        return error_set(run->error, "that is not in memory, so it has no address");
    return give((Scalar){ctypes_pointer(&run->view->info->types, value->type), value->address},
                value);
}

static bool evaluate_arithmetic(Evaluation *run, const Expression *node, Value *value) {
    Scalar left, right, result;
    if (!evaluate_scalar(run, node->operands[0], &left))
        return false;
    if (node->kind == NODE_DEREFERENCE)
        return dereference(run, left, value);
    if (node->kind == NODE_CAST && !ctype_is_scalar(node->type))
        return error_set(run->error, "a cast must be to a number or a pointer");
    if (node->kind == NODE_CAST)
        return give(scalar_convert(left, node->type), value);
    if (!node->operands[1])
        return scalar_unary(node->kind, left, &result, run->error) && give(result, value);
    if (!evaluate_scalar(run, node->operands[1], &right))
        return false;
    if (node->kind == NODE_INDEX)
        return scalar_binary(NODE_ADD, left, right, &result, run->error) &&
               dereference(run, result, value);
    return scalar_binary(node->kind, left, right, &result, run->error) && give(result, value);
}

static bool evaluate_node(Evaluation *run, const Expression *node, Value *value) {
    switch (node->kind) {
    case NODE_LITERAL:
        return give((Scalar){node->type, node->bits}, value);
    case NODE_NAME:
        return evaluate_name(run, node->name, value);
    case NODE_MEMBER:
        return evaluate_member(run, node, value);
    case NODE_SIZEOF:
        return evaluate_node(run, node->operands[0], value) &&
               give((Scalar){&ctype_unsigned_long, value->type->size}, value);
    case NODE_ADDRESS:
        return evaluate_address(run, node, value);
    case NODE_REPEAT:
        return evaluate_repeat(run, node, value);
    case NODE_NOT:
    case NODE_AND:
    case NODE_OR:
    case NODE_CHOICE:
        return evaluate_logical(run, node, value);
    default:
        return evaluate_arithmetic(run, node, value);
    }
}

bool evaluate(const Viewpoint *view, const Expression *expression, Value *value, Error *error) {
    return evaluate_node(&(Evaluation){view, error}, expression, value);
}

bool evaluate_text(const Viewpoint *view, const char *text, Value *value, Error *error) {
    Expression *expression = constants_parse(view->info, text, error);
    bool ok = expression && evaluate(view, expression, value, error);
    expression_free(expression);
    return ok;
}

bool evaluate_truth(const Viewpoint *view, const Expression *expression, bool *truth,
                    Error *error) {
    Scalar scalar;
    if (!evaluate_scalar(&(Evaluation){view, error}, expression, &scalar))
        return false;
    *truth = scalar_is_true(scalar);
    return true;
}
