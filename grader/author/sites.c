/* There is no parser here. The function's tokens are scanned for a few shapes, with paired brackets
 * as the only structure: `at(i)->partner` jumps over a bracketed group, and `is(i, "a b")` asks
 * whether token i is `a` or `b`. A wrong guess does no harm, since a mutant that does not compile
 * is not counted. */
#include "author/sites.h"

#include <stdlib.h>

#define BARRIERS "__syncthreads __syncwarp __threadfence __threadfence_block __threadfence_system"
#define SYNCS "cudaDeviceSynchronize cudaStreamSynchronize cudaEventSynchronize cudaStreamWaitEvent"
#define FREES "cudaFree cudaFreeHost cudaFreeAsync cudaEventDestroy cudaStreamDestroy"
#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>="
#define KEYWORDS "return else do if for while switch case delete"

typedef struct {
    const Tokens *tokens;
    Sites sites;
} Search;

static const Token *at(const Search *search, size_t index) {
    return &search->tokens->items[MIN_OF(index, search->tokens->count - 1)];
}

static bool is(const Search *search, size_t index, const char *spellings) {
    return token_is(at(search, index), spellings);
}

static void add(Search *search, SiteKind kind, Span changed, Span shown) {
    if (changed.first <= changed.last)
        ARRAY_PUSH(search->sites, (Site){kind, changed, shown});
}

static Span inside(const Search *search, size_t opener) {
    return (Span){opener + 1, at(search, opener)->partner - 1};
}

/* The nearest of `stops` after `index` or before it, or the bracket that closes round it. */
static size_t next_stop(const Search *search, size_t index, const char *stops) {
    while (at(search, index)->kind != TOKEN_END && !is(search, index, stops) &&
           !is(search, index, ") ] }"))
        index = at(search, index)->partner + 1;
    return index;
}

static size_t previous_stop(const Search *search, size_t index, const char *stops) {
    while (index > 0 && !is(search, index, stops) && !is(search, index, "( [ { }"))
        index = at(search, index)->partner - 1;
    return index;
}

/* ---- Barriers, syncs and frees. */

/* The site includes what the function is called on, as in `this_thread_block().sync()`. */
static void look_at_call(Search *search, size_t name) {
    Span call = {name, at(search, name + 1)->partner};
    while (is(search, call.first - 1, ":: . ->") && at(search, call.first - 2)->kind != TOKEN_END) {
        size_t owner = call.first - 2;
        if (is(search, owner, ") ]"))
            owner = at(search, owner)->partner - 1;
        bool is_owned = at(search, owner)->kind == TOKEN_WORD && !is(search, owner, KEYWORDS);
        call.first = is_owned ? owner : call.first - 1;
    }
    if (is(search, name, SYNCS " " FREES))
        add(search, SITE_CALL, call, call);
    else if (is(search, name, BARRIERS " sync free") && is(search, call.last + 1, ";") &&
             is(search, call.first - 1, "; { } ) else"))
        add(search, SITE_BARRIER, call, call);
}

/* ---- Guards. */

/* Each term of a condition is a guard of its own. A test of an error code is left to the
 * habit errors-returned. */
static void add_terms(Search *search, SiteKind kind, Span condition) {
    const Tokens *tokens = search->tokens;
    if (tokens_find(tokens, condition, "? , ; " ASSIGNMENTS))
        return;
    const char *joint = "&&";
    if (kind == SITE_EXIT)
        joint = "||";
    else if (tokens_find(tokens, condition, "||"))
        joint = ""; /* the whole condition is one term */
    while (condition.first <= condition.last) {
        size_t end = tokens_find(tokens, condition, joint);
        Span term = {condition.first, end ? end - 1 : condition.last};
        if (!tokens_find(tokens, term, "cudaSuccess"))
            add(search, kind, term, term);
        condition.first = term.last + 2;
    }
}

static size_t statement_end(const Search *search, size_t first) {
    if (at(search, first)->kind == TOKEN_DIRECTIVE)
        return statement_end(search, first + 1);
    if (is(search, first, "{"))
        return at(search, first)->partner;
    if (!is(search, first, "if for while switch") || !is(search, first + 1, "("))
        return next_stop(search, first, ";");
    size_t end = statement_end(search, at(search, first + 1)->partner + 1);
    if (is(search, first, "if") && is(search, end + 1, "else"))
        return statement_end(search, end + 2);
    return end;
}

static void look_at_if(Search *search, size_t keyword) {
    size_t body = at(search, keyword + 1)->partner + 1, end = statement_end(search, body);
    size_t last_statement = is(search, body, "{") ? previous_stop(search, end - 2, ";") + 1 : body;
    bool leaves = is(search, last_statement, "return continue break");
    if (!is(search, end + 1, "else"))
        add_terms(search, leaves ? SITE_EXIT : SITE_GUARD, inside(search, keyword + 1));
}

/* As in `i < n ? in[i] : 0`: only one arm reads an array. */
static void look_at_choice(Search *search, size_t question) {
    size_t colon = next_stop(search, question + 1, ": ; ?");
    if (!is(search, colon, ":"))
        return;
    Span other = {colon + 1, next_stop(search, colon + 1, "; , : >>>") - 1};
    bool first_reads = tokens_find(search->tokens, (Span){question + 1, colon - 1}, "[") != 0;
    size_t start = previous_stop(search, question - 1, "; , ? : <<< return " ASSIGNMENTS) + 1;
    if (first_reads != (tokens_find(search->tokens, other, "[") != 0))
        add_terms(search, first_reads ? SITE_GUARD : SITE_EXIT, (Span){start, question - 1});
}

/* As in `bool inside = x >= 0 && x < width;` */
static void look_at_flag(Search *search, size_t equals) {
    Span value = {equals + 1, next_stop(search, equals + 1, "; ,") - 1};
    if (tokens_find(search->tokens, value, "&&"))
        add_terms(search, SITE_GUARD, value);
}

/* ---- Indices. */

/* As in `float tile[32];`, where the brackets hold a size and not an index. */
static bool is_declared_here(const Search *search, size_t name) {
    if (at(search, name - 1)->kind == TOKEN_WORD && !is(search, name - 1, KEYWORDS))
        return true;
    if (is(search, previous_stop(search, name, "; , " ASSIGNMENTS), "( [ " ASSIGNMENTS))
        return false;
    size_t first = previous_stop(search, name, ";") + 1;
    return !is(search, first - 1, "( [") && at(search, first)->kind == TOKEN_WORD &&
           !is(search, first, KEYWORDS) &&
           (at(search, first + 1)->kind == TOKEN_WORD || is(search, first + 1, "* < ::"));
}

static void look_at_subscript(Search *search, size_t opener) {
    size_t name = opener - 1, last = at(search, opener)->partner;
    while (is(search, name, "]") && at(search, name)->partner < name)
        name = at(search, name)->partner - 1;
    while (is(search, last + 1, "[") && at(search, last + 1)->partner > last + 1)
        last = at(search, last + 1)->partner;
    bool is_named = at(search, name)->kind == TOKEN_WORD && !is(search, name, KEYWORDS " auto");
    /* `(p + 1)[i]` is a subscript, but `[[`, `[&` and `[=` start an attribute or a lambda. */
    bool indexes_expression = is(search, name, ")") && !is(search, opener + 1, "[ & =");
    if (indexes_expression || (is_named && !is_declared_here(search, name)))
        add(search, SITE_INDEX, inside(search, opener), (Span){at(search, name)->partner, last});
}

/* ---- Rounding up. */

static unsigned long long number_at(const Search *search, size_t index) {
    const Token *token = at(search, index);
    return token->kind == TOKEN_NUMBER ? strtoull(token->start, NULL, 0) : 0;
}

static bool ends_in_minus_one(const Search *search, Span span) {
    size_t last = at(search, span.last)->partner == span.first ? span.last - 1 : span.last;
    return last > span.first && is(search, last - 1, "-") && number_at(search, last) == 1;
}

/* `(n + b - 1) / b`, `(n + 255) / 256` or `(n - 1) / b + 1`; a shift may stand for the division. */
static void look_at_division(Search *search, size_t sign) {
    Span sum = inside(search, at(search, sign - 1)->partner), added = sum;
    for (size_t plus; (plus = tokens_find(search->tokens, added, "+")) != 0;)
        added.first = plus + 1;
    Span whole = {sum.first - 1, at(search, sign + 1)->partner};
    while (is(search, whole.last + 1, ". -> ::"))
        whole.last += 2;
    unsigned long long divisor = number_at(search, sign + 1);
    if (is(search, sign, ">>"))
        divisor = 1ULL << divisor % 64;
    bool is_one_less =
        added.first == added.last && divisor > 1 && number_at(search, added.first) == divisor - 1;
    if (added.first > sum.first && (is_one_less || ends_in_minus_one(search, added)))
        add(search, SITE_ROUNDING, added, whole);
    else if (ends_in_minus_one(search, sum) && is(search, whole.last + 1, "+") &&
             number_at(search, whole.last + 2) == 1)
        add(search, SITE_ROUNDING, (Span){whole.last + 2, whole.last + 2},
            (Span){whole.first, whole.last + 2});
}

static int outer_first(const void *left, const void *right) {
    const Site *a = left, *b = right;
    if (a->changed.first != b->changed.first)
        return a->changed.first < b->changed.first ? -1 : 1;
    if (a->changed.last != b->changed.last)
        return a->changed.last > b->changed.last ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

Sites sites_in(const Tokens *tokens, Span body, bool is_part) {
    Search search = {.tokens = tokens};
    if (is_part)
        add(&search, SITE_START, (Span){body.first, body.first}, (Span){body.first, body.first});
    for (size_t i = body.first + 1; i < body.last; i++) {
        bool is_called = at(&search, i)->kind == TOKEN_WORD && is(&search, i + 1, "(");
        if (is_called && is(&search, i, "sizeof decltype static_assert alignas"))
            i = at(&search, i + 1)->partner;
        else if (is_called && is(&search, i, "if"))
            look_at_if(&search, i);
        else if (is_called)
            look_at_call(&search, i);
        else if (is(&search, i, "?"))
            look_at_choice(&search, i);
        else if (is(&search, i, "bool") && is(&search, i + 2, "="))
            look_at_flag(&search, i + 2);
        else if (is(&search, i, "["))
            look_at_subscript(&search, i);
        else if (is(&search, i, "/ >>") && is(&search, i - 1, ")"))
            look_at_division(&search, i);
    }
    if (search.sites.count > 0)
        qsort(search.sites.items, search.sites.count, sizeof(Site), outer_first);
    return search.sites;
}
