/* A wrong answer here costs a student all the marks, so the source is blamed only on evidence. The
 * questions are asked in this order:
 *
 *   1. Did the tool reach a limit that the sandbox sets, on time, disk or memory? The source's
 * fault.
 *   2. Is there a sign that the machine failed, such as a full disk? No verdict.
 *   3. Does the log have an error that one of the readers below understands? The source's fault, or
 *      unsupported if the file only needs a library that is not here.
 *   4. Anything else: no verdict.
 *
 * A log may quote the source, and a student could write "Killed" there, so quoted lines never count
 * as a sign. */
#include "build/diagnose.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "build/compiler_log.h"
#include "build/help.h"
#include "build/ptx_lines.h"
#include "build/symbols.h"
#include "system/process.h"

/* Whether a tool said one of these. What it quotes from the source does not count. */
static bool says(const Task *task, const char *const *phrases) {
    Strings lines = strings_split(text_string(&task->output), '\n');
    bool found = false;
    for (size_t i = 0; i < lines.count && !found; i++)
        found = !log_quotes_source(lines.items[i]) && string_has_any(lines.items[i], phrases);
    strings_free(&lines);
    return found;
}

static bool hit_a_limit(const Task *task) {
    static const char *const phrases[] = {"CPU time limit exceeded", "File size limit exceeded",
                                          NULL};
    return task->status == PROCESS_SIGNALLED + SIGXCPU ||
           task->status == PROCESS_SIGNALLED + SIGXFSZ || says(task, phrases);
}

static bool ran_out_of_memory(const Task *task) {
    static const char *const phrases[] = {"out of memory",
                                          "Out of memory",
                                          "memory exhausted",
                                          "std::bad_alloc",
                                          "Cannot allocate memory",
                                          "Memory allocation failure",
                                          NULL};
    return says(task, phrases);
}

/* The toolkit refuses a host compiler with an #error in this header. */
static bool toolkit_is_unfit(const Task *task) {
    return strstr(text_string(&task->output), "crt/host_config.h:") != NULL;
}

bool diagnose_blames_machine(const Task *failed) {
    static const char *const phrases[] = {"No space left on device",
                                          "Disk quota exceeded",
                                          "Input/output error",
                                          "Resource temporarily unavailable",
                                          "Too many open files",
                                          "Killed",
                                          "Kill signal",
                                          "error while writing",
                                          NULL};
    return failed->status == TASK_NOT_STARTED || failed->status == PROCESS_SIGNALLED + SIGKILL ||
           failed->status == PROCESS_SIGNALLED + SIGALRM || says(failed, phrases) ||
           ran_out_of_memory(failed) || toolkit_is_unfit(failed);
}

static void blame_source(Build *build, const LogError *error) {
    build->status = BUILD_FAILED;
    build->finding = (Finding){.kind = FINDING_COMPILE_ERROR, .count = 1, .place = error->place};
    SET_FIELD(build->finding.message, "%s", error->message);
    SET_FIELD(build->finding.note, "%s", error->note);
    build->lacks_definition = error->is_undefined;
}

#define USE_NO_LIBRARY "use the CUDA runtime, the C and C++ libraries, and kernels of your own"

/* These are on some machines and not on others, so their absence is not the student's mistake. */
static const char *absent_library_header(const char *message) {
    static const char *const headers[] = {"cublas.h",
                                          "cublas_v2.h",
                                          "cublasLt.h",
                                          "curand.h",
                                          "curand_kernel.h",
                                          "cufft.h",
                                          "cusparse.h",
                                          "cusolverDn.h",
                                          "cudnn.h",
                                          "nccl.h",
                                          "npp.h",
                                          "nvml.h",
                                          "nvrtc.h",
                                          "mpi.h",
                                          "cuda_profiler_api.h",
                                          "nvToolsExt.h",
                                          "nvtx3/nvToolsExt.h",
                                          "nvtx3/nvtx3.hpp"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        if (text_starts_with(message, path_format("%s: No such file", headers[i]).text))
            return headers[i];
    return NULL;
}

static bool diagnose_compiler(Build *build, const char *log) {
    LogError error;
    if (!log_find_compiler_error(log, build->request.source, &error))
        return false;
    blame_source(build, &error);
    const char *header = absent_library_header(error.message);
    if (header) {
        build_mark_unsupported(build);
        SET_FIELD(build->finding.message, "`%s` belongs to a library that this machine lacks",
                  header);
        SET_FIELD(build->finding.help, USE_NO_LIBRARY);
    }
    return true;
}

/* Under Landlock a file outside the sandbox is forbidden, not absent, and gcc gives no line. */
static bool diagnose_forbidden_header(Build *build, const char *log) {
    static const char prefix[] = "cc1plus: fatal error: ";
    const char *start = strstr(log, prefix);
    const char *end = start ? strstr(start, ": Permission denied") : NULL;
    if (!end)
        return false;
    start += strlen(prefix);
    Path header = path_format("%.*s", (int)(end - start), start);
    if (sandbox_shows(&build->machine->sandbox, path_normalise(header.text).text))
        return false;
    LogError error = {0};
    SET_FIELD(error.message, "`%s` is included, but was not handed in", path_name(header.text));
    blame_source(build, &error);
    return true;
}

static bool diagnose_assembler(Build *build, const char *log) {
    LogError error;
    if (!log_find_assembler_error(log, &error))
        return false;
    Text ptx = {0};
    Error ignored;
    const char *kept = build->unit ? build->unit->ptx : BUILD_PTX;
    file_read(path_join(build->folder.text, kept).text, SIZE_MAX, &ptx, &ignored);
    unsigned ptx_line =
        *error.symbol ? ptx_line_of_symbol(text_string(&ptx), error.symbol) : error.place.line;
    error.place = ptx_source_place(text_string(&ptx), ptx_line, build->request.source);
    text_free(&ptx);
    blame_source(build, &error);
    if (!*error.symbol)
        return true;

    static const char device_runtime[] = "__cudaCDP2";
    char *name = symbols_demangle(build, error.symbol);
    const char *size = strstr(error.message, "too much shared data (");
    if (size)
        SET_FIELD(build->finding.message, "`%s` uses too much shared memory: %lu bytes", name,
                  strtoul(strchr(size, '(') + 1, NULL, 16));
    else if (text_starts_with(name, device_runtime))
        SET_FIELD(build->finding.message, "a kernel calls `cuda%s`, which needs the device runtime",
                  name + strlen(device_runtime));
    else if (error.is_undefined)
        SET_FIELD(build->finding.message, "the device function `%s` is called but never defined",
                  name);
    free(name);
    return true;
}

/* What NVIDIA's other libraries define, and what our own should. */
static bool is_library_symbol(const char *symbol) {
    static const char *const prefixes[] = {
        "cublas", "curand", "cufft",  "cusparse", "cusolver", "cudnn",   "nccl", "nvrtc",
        "nvml",   "cuda",   "__cuda", "__tsan",   "vgpu_",    "__wrap_", "omp_", "MPI_"};
    if (strchr(symbol, '(')) /* C++, so the student's own */
        return false;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (text_starts_with(symbol, prefixes[i]))
            return true;
    return text_starts_with(symbol, "cu") && symbol[2] >= 'A' && symbol[2] <= 'Z';
}

/* Each file may be a program by itself, so it is for a person to say which was meant. */
static bool diagnose_two_definitions(Build *build, const char *log) {
    static const char lead[] = "multiple definition of ";
    const char *name = strcasestr(log, lead);
    if (!name || build->units.count == 1)
        return false;
    name += strlen(lead);
    name += strspn(name, "`'");
    build->status = BUILD_UNSUPPORTED;
    build->finding = (Finding){.kind = FINDING_UNSUPPORTED, .count = 1};
    SET_FIELD(build->finding.message, "two of the answer's files define `%.*s`",
              (int)strcspn(name, "'\n"), name);
    SET_FIELD(build->finding.help, "keep one definition, or make each of them `static`");
    return true;
}

static bool diagnose_linker(Build *build, const char *log) {
    if (strstr(log, "relocation truncated to fit")) {
        blame_source(build,
                     &(LogError){.message = "the file's static arrays take more than 2 GiB"});
        return true;
    }
    if (diagnose_two_definitions(build, log))
        return true;
    LogErrors errors = log_find_undefined(log);
    const LogError *own = NULL, *library = NULL;
    for (size_t i = errors.count; i-- > 0;) {
        const LogError *error = &errors.items[i];
        if (is_library_symbol(error->symbol))
            library = error;
        else if (!error->in_harness)
            own = error;
    }
    if (own || library)
        blame_source(build, own ? own : library);
    if (library && !own) {
        build_mark_unsupported(build);
        SET_FIELD(build->finding.message, "`%s` is in a library that the grader does not link",
                  library->symbol);
        SET_FIELD(build->finding.help, USE_NO_LIBRARY);
    }
    free(errors.items);
    return own || library;
}

static void add_help(Build *build) {
    if (build->status == BUILD_FAILED)
        help_add(&build->finding, build->request.source,
                 build->request.checks ? build->request.checks->prototypes : NULL);
}

static bool diagnose_log(Build *build, const char *log) {
    return diagnose_compiler(build, log) || diagnose_assembler(build, log) ||
           diagnose_linker(build, log) || diagnose_forbidden_header(build, log);
}

void diagnose(Build *build, const Task *failed) {
    SandboxLimits limits = sandbox_limits(SANDBOX_TOOL);
    LogError error = {0};
    if (hit_a_limit(failed)) {
        SET_FIELD(error.message, "compiling takes more than %zu s of CPU time or %zu MiB of disk",
                  limits.cpu_seconds, limits.file_bytes >> 20);
        blame_source(build, &error);
    } else if (ran_out_of_memory(failed) && failed->had_full_memory) {
        SET_FIELD(error.message, "compiling takes more than %zu MiB of memory",
                  limits.memory_bytes >> 20);
        blame_source(build, &error);
    } else if (ran_out_of_memory(failed)) {
        build->status = BUILD_FAULT;
        SET_FIELD(build->fault.message,
                  "the compiler ran out of memory: the machine has too little free, or the file "
                  "needs more than %zu MiB",
                  limits.memory_bytes >> 20);
    } else if (diagnose_blames_machine(failed) ||
               !diagnose_log(build, text_string(&failed->output))) {
        build->status = BUILD_FAULT;
        task_explain(failed, "the compiler", &build->fault);
    }
    add_help(build);
}

static void keep_once(Findings *kept, const Finding *warning) {
    enum {
        MOST_WARNINGS = 10
    };
    for (size_t i = 0; i < kept->count; i++) {
        const Place *place = &kept->items[i].place;
        if (place->line == warning->place.line && strcmp(place->file, warning->place.file) == 0)
            return;
    }
    if (kept->count < MOST_WARNINGS)
        ARRAY_PUSH(*kept, *warning);
}

/* nvcc reads the file several times, and may warn each time. */
static void keep_warning(Build *build, const LogError *warning) {
    Finding finding = {.kind = FINDING_COMPILE_WARNING, .count = 1, .place = warning->place};
    SET_FIELD(finding.message, "%s", warning->message);
    if (help_add_to_clue(&finding, build->request.source)) {
        keep_once(&build->clues, &finding);
        return;
    }
    help_add(&finding, build->request.source, NULL);
    if (*finding.help)
        keep_once(&build->warnings, &finding);
}

void diagnose_warnings(Build *build, const Task *succeeded) {
    LogErrors warnings =
        log_find_telling_warnings(text_string(&succeeded->output), build->request.source);
    for (size_t i = 0; i < warnings.count; i++)
        keep_warning(build, &warnings.items[i]);
    free(warnings.items);
    LogError error;
    if (log_find_host_call(text_string(&succeeded->output), build->request.source, &error))
        blame_source(build, &error);
    add_help(build);
}

/* The log is read even after a success: in a __host__ __device__ function, nvcc only warns of such
 * a call, and compiles it to nothing. */
void diagnose_relaxation(Build *build, const Task *finished) {
    const char *log = text_string(&finished->output);
    const char *line = strstr(log, "flag '--expt-relaxed-constexpr'");
    if (!line || build->relaxation.count > 0)
        return;
    while (line > log && line[-1] != '\n')
        line--;
    Finding *finding = &build->relaxation;
    *finding = (Finding){.kind = FINDING_COMPILE_WARNING, .count = 1};
    SET_FIELD(finding->place.file, "%.*s", (int)strcspn(line, "(\n"), line);
    finding->place.line = string_number_after(line, "(");
    SET_FIELD(finding->message, "device code calls a constexpr host function, which needs nvcc's "
                                "flag --expt-relaxed-constexpr");
    SET_FIELD(finding->note, "the grader added the flag; nvcc alone would not build this");
    SET_FIELD(finding->help, "mark a function of your own __host__ __device__. For std::min, "
                             "std::max and the like, device code has min, max, fminf and fmaxf");
}
