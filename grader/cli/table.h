/* Every command, with its help. --help, the manual page and completion all come from here. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "cli/commands.h"

/* Which course it is given, unless the environment names one. See course/whereabouts.h. */
typedef enum {
    COURSE_NONE,
    COURSE_AROUND,  /* the one around the current folder, or else the stock one */
    COURSE_OF_FILE, /* the same, but it looks around its operand too */
    COURSE_ADOPTED, /* as that, and it adopts the one around the current folder */
    COURSE_OF_OUT,  /* it looks around --out, and never around the students' files */
    COURSE_STOCK,
} CourseUse;

typedef struct {
    const char *name, *usage, *purpose;
    const char *details; /* a line for each option: "  --name VALUE   what it does" */
    int (*run)(const Invocation *invocation);
    unsigned options;
    enum {
        OPERAND_NONE,
        OPERAND_OPTIONAL,
        OPERAND_REQUIRED
    } operand;
    CourseUse course;
    const char *examples; /* a line each */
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
