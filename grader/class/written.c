/* Splits a student's written answers by question.
 *
 * Students answer under the questions in answers.md, or in a file of their own with numbered
 * answers. If the text has all the form's own questions, it is split at those. Otherwise it is
 * split at the lines that start with a number, but only if those numbers rise, since an answer
 * may hold a numbered list of its own. A wrong split would hide words from a marker, so a text
 * that fits neither way is shown whole for every question. */
#include "class/written.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "intake/kinds.h"
#include "study/answers.h"
#include "system/blobs.h"
#include "system/encoding.h"
#include "system/fields.h"

#define ANSWER_LABEL "Answer:"

static Strings trimmed_lines(const char *text) {
    Strings lines = strings_split(text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        char *line = lines.items[i];
        lines.items[i] = string_trim(line, strlen(line));
        free(line);
    }
    return lines;
}

/* The number of a line such as "2. ", "(2)", "**Q2:**" or "## Question 2"; else 0. */
static unsigned number_of(const char *line) {
    if (text_starts_with(line, "  ") || *line == '\t')
        return 0;
    bool is_announced = *line == '#';
    line += strspn(line, "#*_( ");
    for (const char *const *word = (const char *[]){"question", "answer", "q", NULL}; *word; word++)
        if (strncasecmp(line, *word, strlen(*word)) == 0) {
            line += strlen(*word);
            line += strspn(line, " ");
            is_announced = true;
            break;
        }
    size_t digits = strspn(line, "0123456789");
    if (digits == 0 || digits > 2 || *line == '0')
        return 0;
    const char *after = line + digits;
    bool is_closed = *after && strchr(".):", *after) && !isdigit((unsigned char)after[1]);
    bool is_alone = !*after || strchr(" *", *after);
    return is_closed || (is_announced && is_alone) ? (unsigned)strtoul(line, NULL, 10) : 0;
}

/* ---- The form. */

/* The number of the question that a line of the form starts; else 0. */
static unsigned question_number(const AnswerForm *form, size_t line) {
    const char *text = form->lines.items[line];
    return isdigit((unsigned char)*text) ? number_of(text) : 0;
}

/* They are worth no points, but a marker can comment on each. */
static void add_handout_questions(AnswerForm *form) {
    unsigned next = 1;
    for (size_t i = 0; i < form->lines.count; i++) {
        if (question_number(form, i) != next)
            continue;
        ARRAY_PUSH(form->questions, (Question){alloc_format("%u", next), 0});
        next++;
    }
}

AnswerForm answer_form_of(const Class *class, const LabPolicy *policy) {
    Text blank = {0};
    answers_append_blank(&blank, policy->lab);
    AnswerForm form = {class, policy, .lines = trimmed_lines(text_string(&blank))};
    text_free(&blank);
    for (size_t i = 0; i < policy->questions.count; i++) {
        const Question *question = &policy->questions.items[i];
        ARRAY_PUSH(form.questions, (Question){alloc_string(question->name), question->points});
    }
    if (policy->questions.count == 0 && policy->written_points == 0)
        add_handout_questions(&form);
    if (form.questions.count == 0)
        ARRAY_PUSH(form.questions, (Question){alloc_string(WRITTEN_WHOLE), policy->written_points});
    return form;
}

void answer_form_free(AnswerForm *form) {
    questions_free(&form->questions);
    strings_free(&form->lines);
}

/* "2b" is a part of the handout's question 2. */
static unsigned handout_number(const char *question) {
    return (unsigned)strtoul(question + strspn(question, "Qq"), NULL, 10);
}

char *answer_form_prompt(const AnswerForm *form, const char *question) {
    unsigned wanted = handout_number(question);
    Text prompt = {0};
    for (size_t i = 0; wanted > 0 && i < form->lines.count; i++) {
        const char *line = form->lines.items[i];
        if (prompt.length > 0 && !*line)
            break;
        if (prompt.length > 0)
            text_format(&prompt, " %s", line);
        else if (question_number(form, i) == wanted)
            text_format(&prompt, "%s", line);
    }
    return text_take(&prompt);
}

/* ---- Splitting a text. `heads` has, for each line, the number of the answer that starts there. */

/* False unless the text has all the form's questions, in their order. */
static bool find_form_heads(const AnswerForm *form, const Strings *trimmed, unsigned *heads) {
    size_t next = 0;
    bool has_any = false;
    for (size_t i = 0; i < form->lines.count; i++) {
        if (question_number(form, i) == 0)
            continue;
        while (next < trimmed->count && strcmp(trimmed->items[next], form->lines.items[i]) != 0)
            next++;
        if (next == trimmed->count)
            return false;
        heads[next] = question_number(form, i);
        has_any = true;
    }
    return has_any;
}

static bool find_numbered_heads(const Strings *lines, unsigned *heads) {
    unsigned last = 0;
    for (size_t i = 0; i < lines->count; i++) {
        heads[i] = number_of(lines->items[i]);
        if (heads[i] > 0 && heads[i] <= last)
            return false;
        last = MAX_OF(last, heads[i]);
    }
    return last > 0;
}

typedef struct {
    size_t first, end;
    bool is_absent; /* the text has other answers, and not this one */
} Span;

/* Whatever stands above the first answer is counted as part of it. */
static Span span_between_heads(const unsigned *heads, size_t count, unsigned number) {
    bool is_first = true;
    size_t start = 0;
    for (; start < count && heads[start] != number; start++)
        is_first &= heads[start] == 0;
    if (start == count)
        return (Span){0, count, .is_absent = true};
    size_t end = start + 1;
    while (end < count && heads[end] == 0)
        end++;
    return (Span){is_first ? 0 : start, end};
}

/* The lines of the answer with that number; all of them for 0, or if the text cannot be split. */
static Span span_of(const AnswerForm *form, const Strings *lines, const Strings *trimmed,
                    unsigned number) {
    Span span = {0, lines->count};
    unsigned *heads = alloc_zeroed(lines->count + 1, sizeof *heads);
    if (number > 0 && (find_form_heads(form, trimmed, heads) || find_numbered_heads(lines, heads)))
        span = span_between_heads(heads, lines->count, number);
    free(heads);
    return span;
}

static void append_own_words(Text *text, const AnswerForm *form, const Strings *lines,
                             const Strings *trimmed, Span span, bool keeps_questions) {
    Text words = {0};
    for (size_t i = span.first; i < span.end; i++) {
        const char *line = trimmed->items[i];
        if (text_starts_with(line, ANSWER_LABEL))
            text_format(&words, "%s\n", line + strlen(ANSWER_LABEL));
        else if (!*line || keeps_questions || !strings_contain(&form->lines, line))
            text_format(&words, "%s\n", lines->items[i]);
    }
    char *tidy = string_trim(text_string(&words), words.length);
    if (*tidy)
        text_format(text, "%s%s", text->length > 0 ? "\n\n" : "", tidy);
    free(tidy);
    text_free(&words);
}

static void add_answer(const AnswerForm *form, const char *section, unsigned number, Text *text,
                       Digest *digest) {
    Strings lines = strings_split(section, '\n'), trimmed = trimmed_lines(section);
    Span span = span_of(form, &lines, &trimmed, number);
    Text words = {0};
    for (size_t i = span.first; i < span.end; i++)
        if (*trimmed.items[i])
            text_format(&words, "%s\n", trimmed.items[i]);
    digest_add_string(digest, text_string(&words));
    if (text && !span.is_absent)
        append_own_words(text, form, &lines, &trimmed, span, number == 0);
    text_free(&words);
    strings_free(&lines);
    strings_free(&trimmed);
}

/* ---- One student's answers. */

Responses responses_read(const AnswerForm *form, const json_t *files) {
    Responses responses = {form, files};
    EACH_JSON(file, files) {
        const char *name = field_text(file, "name");
        Text saved = {0};
        Error ignored;
        char *all = NULL;
        if (kind_of(name) != KIND_DOCUMENT && !string_has_suffix(name, ".rtf") &&
            blobs_get(form->class->store.blobs.text, field_text(file, "sha256"), &saved, &ignored))
            all = encoding_clean(text_string(&saved), saved.length);
        strings_take(&responses.sections,
                     answers_section(all ? all : "", form->class->course, form->policy->lab));
        free(all);
        text_free(&saved);
    }
    return responses;
}

void responses_free(Responses *responses) {
    strings_free(&responses->sections);
}

Digest responses_to(const Responses *responses, const char *question, Text *text) {
    Digest digest = digest_of("", 0);
    for (size_t i = 0; i < responses->sections.count; i++) {
        const char *section = responses->sections.items[i];
        if (*section)
            add_answer(responses->form, section, handout_number(question), text, &digest);
        else
            digest_add_string(&digest, field_text(json_array_get(responses->files, i), "sha256"));
    }
    return digest;
}
