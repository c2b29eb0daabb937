#include "build/program.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "system/process.h"
#include "wire/message.h"

const char *program_file(ProgramKind kind) {
    return kind == PROGRAM_GPU ? BUILD_GPU_PROGRAM : BUILD_VIRTUAL_PROGRAM;
}

/* It keeps the caller's standard streams. It was linked to find libvgpu.so in /kit, which exists
 * only in a sandbox, so LD_LIBRARY_PATH names the kit's real path. */
static pid_t start_unconfined(const Program *program, const Strings *argv, Strings *environment,
                              SandboxFiles files, Error *error) {
    if (program->kind == PROGRAM_GPU)
        return process_start(strings_list(argv), strings_list(environment), NULL, 0, error);
    const char *others = getenv("LD_LIBRARY_PATH");
    strings_take(environment,
                 alloc_format("LD_LIBRARY_PATH=%s%s%s", program->machine->sandbox.kit.text,
                              others && *others ? ":" : "", others ? others : ""));
    ProcessFile link[] = {{files.channel, WIRE_CHANNEL_FD}, {*files.arena, WIRE_ARENA_FD}};
    return process_start(strings_list(argv), strings_list(environment), link, COUNT_OF(link),
                         error);
}

/* Its own card is device 0. A submission sees no other; the user's own program may want them. */
static char *visible_cards(const Program *program) {
    const Gpu *gpu = &program->machine->gpu;
    Text setting = {0};
    text_format(&setting, "CUDA_VISIBLE_DEVICES=%s", gpu->uuids[program->gpu]);
    for (size_t card = 0; program->is_unconfined && card < gpu->count; card++)
        if (card != program->gpu)
            text_format(&setting, ",%s", gpu->uuids[card]);
    return text_take(&setting);
}

static pid_t start_own_code(const Program *program, SandboxFiles files, Error *error) {
    Strings argv = {0}, environment = {0};
    const char *folder = program->is_unconfined ? program->folder : SANDBOX_WORK;
    STRINGS_ADD(&argv, path_join(folder, program_file(program->kind)).text);
    strings_add_list(&argv, program->arguments);
    STRINGS_ADD(&environment, WIRE_ATTACHED_VARIABLE "=1", program->setting);
    if (program->kind == PROGRAM_GPU && program->machine->gpu.count > 1)
        strings_take(&environment, visible_cards(program));
    SandboxCommand command = {
        .role = program->kind == PROGRAM_GPU ? SANDBOX_GPU_PROGRAM : SANDBOX_PROGRAM,
        .folder = program->folder,
        .argv = strings_list(&argv),
        .environment = strings_list(&environment),
    };
    pid_t pid = program->is_unconfined
                    ? start_unconfined(program, &argv, &environment, files, error)
                    : sandbox_start(&program->machine->sandbox, &command, files, error);
    strings_free(&argv);
    strings_free(&environment);
    return pid;
}

/* The device runs the host's compiler on kernels that it translates, so its sandbox is a
 * compiler's, with a program's limits. */
static pid_t start_device(const Program *program, bool calls_parts, SandboxFiles files,
                          Error *error) {
    Strings argv = {0};
    STRINGS_ADD(&argv, KIT_DEVICE, "--resources=" SANDBOX_WORK "/" BUILD_RESOURCES);
    if (calls_parts)
        STRINGS_ADD(&argv, "--parts");
    if (program->is_unchecked)
        STRINGS_ADD(&argv, "--unchecked");
    if (program->virtual_gpus)
        strings_take(&argv, alloc_format("--gpus=%zu", program->virtual_gpus));
    if (program->reports_kernels)
        STRINGS_ADD(&argv, "--kernels");
    if (program->traces)
        STRINGS_ADD(&argv, "--trace");
    if (program->recording) {
        STRINGS_ADD(&argv, "--record");
        files.output = *program->recording;
    }
    if (program->kind == PROGRAM_UNOPTIMISED)
        STRINGS_ADD(&argv, "--ptx=" SANDBOX_WORK "/" BUILD_UNOPTIMISED_PTX);
    if (program->takes_second_look)
        STRINGS_ADD(&argv, "--second-look=" SANDBOX_WORK "/" BUILD_UNOPTIMISED_PTX);
    Strings environment = {0};
    if (getenv("CUDA_LABS_ENGINE"))
        strings_take(&environment, alloc_format("CUDA_LABS_ENGINE=%s", getenv("CUDA_LABS_ENGINE")));
    SandboxLimits limits = sandbox_limits(SANDBOX_PROGRAM);
    limits.tmp_bytes = sandbox_limits(SANDBOX_TOOL).tmp_bytes;
    SandboxCommand command = {.role = SANDBOX_TOOL,
                              .folder = program->folder,
                              .argv = strings_list(&argv),
                              .environment = strings_list(&environment),
                              .limits = &limits};
    pid_t pid = sandbox_start(&program->machine->sandbox, &command, files, error);
    strings_free(&environment);
    strings_free(&argv);
    return pid;
}

static Processes start_with_device(const Program *program, bool calls_parts, SandboxFiles files,
                                   int arena, Error *error) {
    int link[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, link) != 0) {
        SET_FIELD(error->message, "cannot make a socket: %s", strerror(errno));
        return (Processes){-1};
    }
    /* This lets the judge ask the kernel which process sent the greeting. */
    setsockopt(link[0], SOL_SOCKET, SO_PASSCRED, &(int){calls_parts}, sizeof(int));
    SandboxFiles own = {files.input, files.output, files.errors, link[1], &arena};
    SandboxFiles devices = {link[0], -1, files.errors, files.channel, &arena};
    Processes started = {start_own_code(program, own, error), .link = link[0]};
    close(link[1]);
    if (started.program > 0)
        started.device = start_device(program, calls_parts, devices, error);
    if (started.device > 0)
        return started;
    close(link[0]);
    if (started.program > 0) {
        kill(started.program, SIGKILL);
        process_wait(started.program);
    }
    return (Processes){-1};
}

static Processes start(const Program *program, bool calls_parts, SandboxFiles files, Error *error) {
    if (program->kind == PROGRAM_GPU)
        return (Processes){start_own_code(program, files, error)};
    int arena = wire_make_arena();
    if (arena < 0) {
        SET_FIELD(error->message, "cannot make memory for the virtual GPU: %s", strerror(errno));
        return (Processes){-1};
    }
    Processes started = start_with_device(program, calls_parts, files, arena, error);
    close(arena);
    return started;
}

Processes program_start(const Program *program, SandboxFiles files, Error *error) {
    Processes started = start(program, false, files, error);
    if (started.device)
        close(started.link);
    return started;
}

static Processes start_for_judge(const void *context, int channel, int output, Error *error) {
    const Program *program = context;
    SandboxFiles files = {-1, output, output, channel};
    if (program->shows_output)
        files = (SandboxFiles){-1, STDOUT_FILENO, STDERR_FILENO, channel};
    return start(program, true, files, error);
}

JudgeProgram program_for_judge(const Program *program) {
    return (JudgeProgram){start_for_judge, program, program->recording != NULL};
}
