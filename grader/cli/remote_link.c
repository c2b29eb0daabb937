#include "cli/remote_link.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "report/terminal.h"
#include "system/fields.h"
#include "system/process.h"

#define VERSION_LEAD "grader (cuda-labs) "
#define INSTALL_ADVICE "install cuda-labs " CUDA_LABS_VERSION " there (see docs/install.md)"

enum {
    STATUS_NOT_FOUND = 127, /* a shell's */
    STATUS_OF_SSH = 255,
};

typedef struct {
    const char *host;
    pid_t ssh, feeder;
    int requests;
    FILE *replies;
    char *line;
    size_t room;
} Link;

/* The command names sh, since the login shell may be any. It asks for the version first, because
 * even a grader too old to have `remote` answers that. */
static Text far_command(void) {
    const char *program = getenv(REMOTE_PROGRAM_VARIABLE);
    Text command = {0};
    text_format(&command,
                "sh -c 'PATH=$PATH:$HOME/.local/bin; \"$0\" --version && exec \"$0\" remote' ");
    terminal_append_quoted(&command, program && *program ? program : "grader");
    return command;
}

/* With -T there is no terminal, so bytes pass unchanged. Without ServerAliveInterval, a dead
 * network would never be noticed. */
static _Noreturn void become_ssh(const char *host, int input, int output) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    Text command = far_command();
    execlp("ssh", "ssh", "-T", "-o", "RemoteCommand=none", "-o", "ServerAliveInterval=15", "--",
           host, command.data, NULL);
    perror("ssh");
    _exit(STATUS_OF_SSH);
}

static bool open_link(Link *link, Error *error) {
    Path found;
    if (!path_find_program("ssh", &found))
        return error_set(error, "--remote needs `ssh`; install the package openssh-client");
    int in[2], out[2];
    if (pipe2(in, O_CLOEXEC) != 0)
        return error_set(error, "cannot start ssh: %s", strerror(errno));
    link->ssh = process_fork_with_pipe(out, error);
    if (link->ssh == 0)
        become_ssh(link->host, in[0], out[1]);
    close(in[0]);
    link->requests = in[1];
    if (link->ssh < 0)
        return false;
    close(out[1]);
    link->replies = alloc_required(fdopen(out[0], "r"));
    return true;
}

/* Returns ssh's status. One that is `cut_short` is not waited for. */
static int close_link(Link *link, bool cut_short) {
    if (link->feeder > 0) {
        kill(link->feeder, SIGKILL);
        process_wait(link->feeder);
    }
    if (link->requests >= 0)
        close(link->requests);
    if (link->ssh > 0 && cut_short)
        kill(link->ssh, SIGTERM);
    int status = link->ssh > 0 ? process_wait(link->ssh) : 0;
    if (link->replies)
        fclose(link->replies);
    free(link->line);
    *link = (Link){link->host, .requests = -1};
    return status;
}

static bool read_whole_line(Link *link) {
    ssize_t length = getline(&link->line, &link->room, link->replies);
    return length > 0 && link->line[length - 1] == '\n';
}

static bool refuse_version(const Link *link, const char *version, Error *error) {
    if (strcmp(version, CUDA_LABS_VERSION) == 0)
        return error_set(
            error,
            "the grader on %s is another build, which cannot serve this one; " INSTALL_ADVICE
            ", from the same source",
            link->host);
    return error_set(error,
                     "%s has version %s of the grader, and this is " CUDA_LABS_VERSION
                     "; " INSTALL_ADVICE,
                     link->host, version);
}

/* A login script may print anything first. */
static bool await_greeting(Link *link, Error *error) {
    char version[64] = "";
    while (!*version && read_whole_line(link)) {
        const char *lead = strstr(link->line, VERSION_LEAD);
        const char *number = lead ? lead + strlen(VERSION_LEAD) : "";
        SET_FIELD(version, "%.*s", (int)strcspn(number, "\n"), number);
    }
    bool has_answered = *version != '\0';
    if (strcmp(version, CUDA_LABS_VERSION) == 0)
        has_answered = read_whole_line(link); /* which should be the greeting */
    if (has_answered && strcmp(link->line, REMOTE_GREETING) == 0)
        return true;
    int status = close_link(link, has_answered);
    if (status == STATUS_OF_SSH && !has_answered)
        return error_set(error, "cannot reach %s, so there is no verdict; see that `ssh %s` works",
                         link->host, link->host);
    if (*version)
        return refuse_version(link, version, error);
    return error_set(error,
                     "%s has no grader%s; " INSTALL_ADVICE
                     ", so that `ssh %s grader --version` works, "
                     "or give its path there in " REMOTE_PROGRAM_VARIABLE,
                     link->host, status == STATUS_NOT_FOUND ? "" : " that runs", link->host);
}

/* A process of its own writes, so that replies are read meanwhile and a broken pipe ends only it.
 * It starts after the greeting, since until then ssh may be asking the terminal for a password. */
static bool start_feeder(Link *link, const json_t *request, bool passes_stdin, Error *error) {
    link->feeder = fork();
    if (link->feeder < 0)
        return error_set(error, "cannot start a process: %s", strerror(errno));
    if (link->feeder > 0) {
        close(link->requests);
        link->requests = -1;
        return true;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(fileno(link->replies));
    char *text = alloc_required(json_dumps(request, JSON_COMPACT)), buffer[1 << 16];
    bool ok = dprintf(link->requests, "%zu\n", strlen(text)) > 0 &&
              file_send(link->requests, text, strlen(text));
    while (ok && passes_stdin) {
        ssize_t size = TEMP_FAILURE_RETRY(read(STDIN_FILENO, buffer, sizeof buffer));
        ok = size > 0 && file_send(link->requests, buffer, (size_t)size);
    }
    _exit(0);
}

static bool listen_to(Link *link, RemoteListener listener, void *context, Error *error) {
    while (read_whole_line(link)) {
        json_t *reply = json_loads(link->line, JSON_ALLOW_NUL, NULL);
        bool is_last = field_is_true(reply, "end"), ok;
        if (!reply)
            ok = error_set(error, "%s sent a reply that cannot be read, so there is no verdict",
                           link->host);
        else if (*field_text(reply, "error"))
            ok = error_set(error, "on %s: %s", link->host, field_text(reply, "error"));
        else
            ok = listener(context, reply, error);
        json_decref(reply);
        if (!ok || is_last)
            return ok;
    }
    int status = close_link(link, false);
    if (status > PROCESS_SIGNALLED) /* ssh's own failure, or its death */
        return error_set(error, "the connection to %s was lost, so there is no verdict",
                         link->host);
    return error_set(error, "the grader on %s ended early, with status %d, so there is no verdict",
                     link->host, status);
}

bool remote_ask(const char *host, const json_t *request, bool passes_stdin, RemoteListener listener,
                void *context, Error *error) {
    Link link = {host, .requests = -1};
    bool ok = open_link(&link, error) && await_greeting(&link, error) &&
              start_feeder(&link, request, passes_stdin, error) &&
              listen_to(&link, listener, context, error);
    close_link(&link, !ok);
    return ok;
}
