#include "build/help.h"

#include <stdlib.h>
#include <string.h>

#include "judge/judge.h"

/* nvcc's passes for the host and for the device word this mistake differently. */
#define SHARED_SIZE_HELP                                                                           \
    "a __shared__ array's size is fixed when compiling. Use a constant, or declare it `extern "    \
    "__shared__ T name[]` and give its bytes as the launch's third argument"

/* The first row that matches gives the help. A row matches if its first text is in the compiler's
 * message, and its second is in the message or in the student's line. */
static const struct {
    const char *in_message, *in_message_or_line, *help;
} rows[] = {
    {"__host__ function(\"cudaDeviceSynchronize", "",
     "since CUDA 12 a kernel cannot wait for its children. Launch the work that needs their "
     "results into cudaStreamTailLaunch"},
    {"__host__ function(\"cudaMemcpy", "",
     "a kernel cannot call cudaMemcpy. Copy before the launch, or copy with a loop"},
    {"__host__ function", "cout", "device code cannot use std::cout. Print with printf"},
    {"undefined in device code", "cout", "device code cannot use std::cout. Print with printf"},
    {"calling a __host__ function", "",
     "device code can call only device code. Mark the function __device__, or __host__ __device__ "
     "if the host calls it too"},
    {"a __device__ function", "<<<", "only a __global__ function can be launched with <<<...>>>"},
    {"calling a __device__ function", "",
     "the host cannot call a __device__ function. Call it from a kernel, or mark it __host__ "
     "__device__"},
    {"a host function call cannot be configured", "",
     "only a __global__ function can be launched with <<<...>>>"},
    {"must have a void return type", "",
     "a kernel returns nothing. Have it write its result through a pointer"},
    {"call must be configured", "", "launch a kernel as name<<<blocks, threads>>>(arguments)"},
    {"__global__", "member function", "a kernel cannot be a member. Move it out of the class"},
    {"is undefined in device code", "",
     "a kernel cannot see the host's variables. Pass the value as an argument, or declare it "
     "__device__ or __constant__. Even a constant cannot be used by reference"},
    {"variable length array", "__shared__", SHARED_SIZE_HELP},
    {"must have a constant value", "__shared__", SHARED_SIZE_HELP},
    {"initializer not allowed", "__shared__",
     "shared memory cannot have an initialiser. Have threads store the values, then call "
     "__syncthreads()"},
    {"incompatible with", "extern __shared__",
     "extern __shared__ arrays of different types need different names, even in different kernels"},
    {"too much shared", "",
     "a block can have at most 49152 bytes of static shared memory. Use a smaller tile"},
    {"no instance of overloaded function \"atomicM", "",
     "atomicMin and atomicMax take integers only. For a float, loop on atomicCAS"},
    {"no instance of overloaded function \"atomic", "",
     "give the address of an int, unsigned, unsigned long long or (for atomicAdd) float or double, "
     "and a value of the same type"},
    {"\"cudaThreadSynchronize\"", "", "CUDA 13 removed it. Call cudaDeviceSynchronize"},
    {"\"cudaDeviceProp\" has no member", "",
     "CUDA 13 removed clockRate, memoryClockRate, deviceOverlap and computeMode. Ask "
     "cudaDeviceGetAttribute"},
    {"cudaMemLocation", "",
     "in CUDA 13 cudaMemPrefetchAsync and cudaMemAdvise take a cudaMemLocation, not a device's "
     "number"},
    {"", "\xe2\x80\x9c", "this line has typographic quotes, as slides do. Type them again as \""},
    {"", "\xe2\x80\x98", "this line has typographic quotes, as slides do. Type them again as '"},
    {"", "\xe2\x80\x93", "this line has a typographic dash, as slides do. Type it again as -"},
    {"", "\xe2\x88\x92", "this line has a typographic minus, as slides do. Type it again as -"},
    {"expression has no effect", "dim3",
     "(x, y) is the comma operator, which gives y alone. Declare it as dim3 name(x, y);"},
    {"expression has no effect", "<<<",
     "(x, y) is the comma operator, which gives y alone. Write dim3(x, y)"},
    {"missing return statement", "", "every way through the function must return a value"},
    {"cannot be directly", "in a host function",
     "this variable is in device memory, which host code cannot use directly. Use "
     "cudaMemcpyToSymbol and "
     "cudaMemcpyFromSymbol, or declare it __managed__"},
    {"\"__shfl", "",
     "use the _sync form, whose first argument is the mask of lanes that take part"},
    {"'shfl' without", "", "use the _sync form, whose first argument is the mask of lanes"},
    {"'vote' without", "", "use the _sync form, whose first argument is the mask of lanes"},
    {"texture is not a template", "", "CUDA 12 removed texture references. Read global memory"},
    {"surface is not a template", "", "CUDA 12 removed surface references. Use global memory"},
    {"expected a declaration", "\n%%",
     "a line that starts with %% is a notebook's command, and not part of the program"},
    {"helper_cuda.h", "",
     "this header comes with NVIDIA's samples, not the toolkit. Put a copy beside the file, and "
     "include it in quotes"},
    {"nvToolsExt.h", "", "since CUDA 12.9 it is <nvtx3/nvToolsExt.h>"},
    {"No such file or directory", "#include",
     "check the header's name. One of your own must be there, and be included in quotes"},
    {"`main` is used but never defined", "",
     "`grader run` takes a whole program. For a lab's file, use `grader check`"},
    {"never defined", "",
     "give it a body in this file, with exactly the parameters that it is declared with"},
    {"expected a \"}\"", "", "a { above this has no matching }"},
    {"static arrays", "", "allocate large arrays with malloc or cudaMalloc"},
    {"expected a \";\"", "", "the semicolon is often missing from the line before"},
};

bool help_add_prototype(Finding *finding, const char *part, const char *prototypes) {
    char *call = alloc_format(" %s(", part);
    const char *line = strstr(prototypes, call);
    free(call);
    if (!line)
        return false;
    while (line > prototypes && line[-1] != '\n')
        line--;
    if (text_starts_with(line, JUDGE_UNCHECKED_PROTOTYPE))
        line += strlen(JUDGE_UNCHECKED_PROTOTYPE);
    SET_FIELD(finding->help, "the grader calls it as %.*s", (int)strcspn(line, ";"), line);
    return true;
}

/* The forced prototypes turn a changed signature into one of these, at the student's definition. */
static bool explain_signature(Finding *finding, const char *line, const char *prototypes) {
    static const char *const signs[] = {"\"C\" linkage",
                                        "cannot overload functions",
                                        "is incompatible with",
                                        "and later 'static'",
                                        "conflicting declaration",
                                        "redeclared",
                                        "has already been declared",
                                        NULL};
    if (!string_has_any(finding->message, signs) || strstr(finding->message, "argument of type"))
        return false;
    Strings declarations = strings_split(prototypes, '\n');
    bool explained = false;
    for (size_t i = 0; i < declarations.count && !explained; i++) {
        char *parameters = strchr(declarations.items[i], '(');
        if (!parameters)
            continue;
        *parameters = '\0';
        const char *space = strrchr(declarations.items[i], ' ');
        const char *part = space ? space + 1 : "";
        char *call = alloc_format("%s(", part), *quoted = alloc_format("\"%s\"", part);
        explained = *part && (strstr(line, call) || strstr(finding->message, quoted)) &&
                    help_add_prototype(finding, part, prototypes);
        if (explained) {
            SET_FIELD(finding->note, "nvcc says: %s", finding->message);
            SET_FIELD(finding->message, "`%s` does not have the signature that the lab gives it",
                      part);
        }
        free(call);
        free(quoted);
    }
    strings_free(&declarations);
    return explained;
}

void help_add(Finding *finding, const Source *source, const char *prototypes) {
    const SourceFile *file = source_find(source, finding->place.file);
    char *line = file ? source_line(file, finding->place.line) : NULL;
    char *both = alloc_format("%s\n%s", finding->message, line ? line : "");
    if (!prototypes || !explain_signature(finding, line ? line : "", prototypes))
        for (size_t i = 0; i < COUNT_OF(rows) && !*finding->help; i++)
            if (strstr(finding->message, rows[i].in_message) &&
                strstr(both, rows[i].in_message_or_line))
                SET_FIELD(finding->help, "%s", rows[i].help);
    free(both);
    free(line);
}

/* As in `__syncthreads;`. */
static bool is_bare_name(const char *line) {
    line += strspn(line, " \t");
    size_t length = strspn(line, "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    return length > 0 && line[length + strspn(line + length, " ")] == ';';
}

static const char *help_for_no_effect(const char *line) {
    if (strstr(line, "dim3") || strstr(line, "<<<"))
        return NULL; /* the comma operator, which help_add reports as a warning */
    if (is_bare_name(line))
        return "this names a function, and does not call it. A call needs its parentheses, as in "
               "`__syncthreads()`";
    if (strstr(line, "=="))
        return "`==` only compares. To set a value, use `=`";
    return "this works out a value and throws it away. To keep it, assign it, as `=` or `+=` does";
}

bool help_add_to_clue(Finding *finding, const Source *source) {
    static const struct {
        const char *in_message, *help;
    } clues[] = {
        {"set but never used", "its value goes into no result. Was it meant to?"},
        {"never referenced", "nothing uses it. Is another name used in its place?"},
        {"format string", "what this prints is not the true value. Use %d for an int, %u for an "
                          "unsigned, %llu for a size_t and %f for a float, one for each argument"},
        {"before its value is set", "a variable does not start as zero: give it a value first"},
        {"where \"==\" may", "`=` sets the variable. To compare, use `==`"},
    };
    const char *help = NULL;
    if (text_starts_with(finding->message, "function \""))
        help = "nothing calls it. Was something meant to?";
    for (size_t i = 0; i < COUNT_OF(clues) && !help; i++)
        if (strstr(finding->message, clues[i].in_message))
            help = clues[i].help;
    const SourceFile *file = source_find(source, finding->place.file);
    char *line = file ? source_line(file, finding->place.line) : NULL;
    if (line && strstr(finding->message, "expression has no effect"))
        help = help_for_no_effect(line);
    free(line);
    if (help)
        SET_FIELD(finding->help, "%s", help);
    return help != NULL;
}
