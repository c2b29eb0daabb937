#include "build/program.h"

#include "wire/message.h"

const char *program_file(ProgramKind kind) {
    return kind == PROGRAM_GPU ? BUILD_GPU_PROGRAM : BUILD_VIRTUAL_PROGRAM;
}

pid_t program_start(const Program *program, SandboxFiles files, Error *error) {
    Strings argv = {0}, environment = {0};
    STRINGS_ADD(&argv, path_join(SANDBOX_WORK, program_file(program->kind)).text);
    strings_add_list(&argv, program->arguments);
    STRINGS_ADD(&environment, program->reports_kernels ? WIRE_REPORT_VARIABLE "=kernels"
                                                       : WIRE_REPORT_VARIABLE "=1");
    STRINGS_ADD(&environment, WIRE_RESOURCES_VARIABLE "=" SANDBOX_WORK "/" BUILD_RESOURCES);
    if (program->traces)
        STRINGS_ADD(&environment, WIRE_TRACE_VARIABLE "=1");
    if (program->kind == PROGRAM_UNOPTIMISED)
        STRINGS_ADD(&environment, WIRE_PTX_VARIABLE "=" SANDBOX_WORK "/" BUILD_UNOPTIMISED_PTX);
    const Gpu *gpu = &program->machine->gpu;
    if (program->kind == PROGRAM_GPU && gpu->count > 1)
        strings_take(&environment,
                     alloc_format("CUDA_VISIBLE_DEVICES=%s", gpu->uuids[program->gpu]));
    SandboxCommand command = {
        .role = program->kind == PROGRAM_GPU ? SANDBOX_GPU_PROGRAM : SANDBOX_PROGRAM,
        .folder = program->folder,
        .argv = strings_list(&argv),
        .environment = strings_list(&environment),
    };
    pid_t pid = sandbox_start(&program->machine->sandbox, &command, files, error);
    strings_free(&argv);
    strings_free(&environment);
    return pid;
}

static pid_t start_for_judge(const void *context, int channel, int output, Error *error) {
    return program_start(context, (SandboxFiles){-1, output, output, channel}, error);
}

JudgeProgram program_for_judge(const Program *program) {
    return (JudgeProgram){start_for_judge, program};
}
