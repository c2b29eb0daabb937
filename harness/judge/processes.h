/* Starts and ends a submission's processes, for a session. */
#ifndef JUDGE_PROCESSES_H
#define JUDGE_PROCESSES_H

#include "judge/program.h"

/* Gives the judge's end of the channel, and of the pipe that the program prints to. */
bool processes_start(const JudgeProgram *program, Processes *started, int *own_channel,
                     int *own_output, Error *error);
/* The pid, outside the sandbox, of whoever sent the next byte; 0 if that is not known. Linux
 * attaches it, so it cannot be forged. */
pid_t processes_sender_on(int channel);
bool processes_program_has_exited(const Processes *processes);
/* Kills and reaps them, and zeroes `processes`. Returns the program's wait status. */
int processes_end(Processes *processes);

#endif
