#include "system/keyboard.h"

#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <termios.h>
#include <unistd.h>

#include "support/alloc.h"

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGCONT};
static volatile sig_atomic_t is_ending, has_resumed;
static struct termios original;
static bool is_terminal, is_exhausted;

static void note_signal(int number) {
    if (number == SIGCONT)
        has_resumed = 1;
    else
        is_ending = 1;
}

static void take_single_keys(void) {
    struct termios single = original;
    single.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    single.c_cc[VMIN] = 1;
    single.c_cc[VTIME] = 0;
    if (is_terminal)
        tcsetattr(STDIN_FILENO, TCSANOW, &single);
}

static void handle_signals(void (*handler)(int)) {
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART},
                  NULL);
}

void keyboard_open(void) {
    is_terminal = tcgetattr(STDIN_FILENO, &original) == 0;
    handle_signals(note_signal);
    take_single_keys();
}

void keyboard_leave_to_parent(void) {
    handle_signals(SIG_DFL);
}

void keyboard_close(void) {
    if (is_terminal)
        tcsetattr(STDIN_FILENO, TCSANOW, &original);
    handle_signals(SIG_DFL);
}

int keyboard_read(int milliseconds) {
    if (has_resumed) { /* after Ctrl-Z, the shell has set its own modes */
        has_resumed = 0;
        take_single_keys();
    }
    struct pollfd input = {.fd = is_exhausted ? -1 : STDIN_FILENO, .events = POLLIN};
    unsigned char key = 0;
    bool is_ready = !is_ending && poll(&input, 1, milliseconds) > 0;
    if (is_ready && read(STDIN_FILENO, &key, 1) != 1)
        is_exhausted = true;
    /* The end of a pipe or a file is not a wish to quit, but Ctrl-D at a terminal is. */
    bool is_end_of_file = is_exhausted || (key && key == original.c_cc[VEOF]);
    if (is_ending || (is_terminal && is_end_of_file))
        return KEY_END;
    return key ? key : KEY_NONE;
}
