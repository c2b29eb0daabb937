/* --help. The manual page and the completion script are commands, made beside it. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/table.h"

void help_print_overview(FILE *stream);
void help_print_command(const Command *command);

#endif
