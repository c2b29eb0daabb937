/* Single keys from stdin, with no echo. The terminal is put back when the keyboard closes, and a
 * signal to end arrives as KEY_END so that it can be. */
#ifndef SYSTEM_KEYBOARD_H
#define SYSTEM_KEYBOARD_H

enum {
    KEY_NONE = -1,
    KEY_END = -2
};

void keyboard_open(void);
void keyboard_close(void);
/* For a child process: undoes the handling of signals, and leaves the terminal alone. */
void keyboard_leave_to_parent(void);
/* Waits at most that long. */
int keyboard_read(int milliseconds);

#endif
