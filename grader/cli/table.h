/* Every command, with its options. Parsing, --help, the manual page and completion all follow from
 * this one table. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "cli/commands.h"

/* How a command finds its course, unless the environment names one. See course/discovery.h. */
typedef enum {
    COURSE_NONE,
    COURSE_AROUND,   /* the one around the current folder, or else the stock one */
    COURSE_OF_FILE,  /* the same, but the operand's folders are searched too */
    COURSE_TRUSTING, /* as COURSE_OF_FILE, and the one around the current folder becomes trusted */
    COURSE_OF_OUT,   /* the folders of --out are searched, and never those of students' files */
    COURSE_STOCK,
} CourseUse;

typedef struct {
    const char *name, *usage, *purpose;
    int (*run)(const Invocation *invocation);
    Operands operands;
    bool needs_operand;
    CourseUse course;
    const Option *options; /* ends with a nameless one; may be null */
    const char *examples;  /* a line each */
} Command;

typedef struct {
    const char *title;
    const Command *commands;
    size_t count;
} CommandGroup;

enum {
    COMMAND_GROUP_COUNT = 3
};

extern const CommandGroup command_groups[COMMAND_GROUP_COUNT];

/* Null if there is none. */
const Command *command_named(const char *name);
Strings command_names(void);

#endif
