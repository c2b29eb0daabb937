/* Loads the device code that nvcc's generated host code registers at start-up.
 *
 * Code is registered with the first GPU. Each other GPU loads it all again when it is first asked
 * for a kernel or a variable, and so has variables of its own; only managed ones are shared. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vgpu/device/link.h"
#include "vgpu/device/linker.h"
#include "vgpu/device/services.h"

enum {
    LARGEST_FATBIN = 256 << 20,
    MOST_PARAMETER_BYTES = 32764, /* as on hardware */
};

/* The device code of one file, or of all the files of one device link. */
typedef struct {
    ARRAY_OF(Module *) pieces; /* those that could be read */
    ARRAY_OF(Text) texts;      /* of those, if they came from the program */
    Error error;               /* why the first of the others could not */
} Loaded;

/* A kernel or a variable, by the address that the program knows it by. */
typedef struct {
    uint64_t host;
    size_t loaded;
    char *name;
    bool is_kernel;
    Function *kernel;
    const Variable *variable;
} Named;

struct Modules {
    ARRAY_OF(Loaded) loaded; /* a module's handle is its index, from 1 */
    Loaded loading;          /* more of its pieces are to come */
    ARRAY_OF(Named) named;
    Module *built_in;
    uint32_t shared_slots_used;
    Modules *of_gpu[MOST_GPUS]; /* the other GPUs'; each is null until it is needed */
};

Modules *modules_create(void) {
    return alloc_zeroed(1, sizeof(Modules));
}

static void free_loaded(const Loaded *loaded) {
    for (size_t i = 0; i < loaded->pieces.count; i++)
        ptx_free(loaded->pieces.items[i]);
    for (size_t i = 0; i < loaded->texts.count; i++)
        free(loaded->texts.items[i].data);
    free((void *)loaded->pieces.items);
    free(loaded->texts.items);
}

void modules_free(Modules *modules) {
    for (size_t gpu = 0; gpu < MOST_GPUS; gpu++)
        if (modules->of_gpu[gpu])
            modules_free(modules->of_gpu[gpu]);
    for (size_t i = 0; i < modules->named.count; i++)
        free(modules->named.items[i].name);
    for (size_t i = 0; i < modules->loaded.count; i++)
        free_loaded(&modules->loaded.items[i]);
    free_loaded(&modules->loading);
    if (modules->built_in)
        ptx_free(modules->built_in);
    free(modules->loaded.items);
    free(modules->named.items);
    free(modules);
}

static void place_variable(Device *device, Variable *variable) {
    if (variable->space == SPACE_SHARED) {
        /* Slot 0 stays empty, and every `extern __shared__` array is the same one, in slot 1. */
        uint64_t slot = 1;
        if (!variable->is_extern) {
            slot = 2 + device->modules->shared_slots_used % (SHARED_SLOTS - 2);
            device->modules->shared_slots_used++;
        }
        variable->address = (slot << SHARED_SLOT_BITS) + SHARED_SLOT_START;
        return;
    }
    MemoryKind kind = MEMORY_VARIABLE;
    if (variable->is_managed)
        kind = MEMORY_MANAGED;
    else if (variable->space == SPACE_CONST)
        kind = MEMORY_CONSTANT;
    Allocation *allocation = allocation_reserve(device, kind, MAX_OF(variable->size, 1));
    if (!allocation)
        report_too_large(&device->report, "variables this large", (Origin){0});
    char *name = ptx_source_name(variable->name);
    SET_FIELD(allocation->name, "%s", name);
    free(name);
    allocation->is_static = true;
    variable->address = allocation->address;
}

static void initialise_variable(const Device *device, const Variable *variable) {
    if (variable->space == SPACE_SHARED || variable->initial.length == 0)
        return;
    uint8_t *storage = device_find(device, variable->address)->storage;
    memcpy(storage, variable->initial.data, variable->initial.length);
    for (size_t i = 0; i < variable->relocations.count; i++) {
        const Relocation *relocation = &variable->relocations.items[i];
        uint64_t value = exec_literal_value(relocation->value) >> relocation->shift;
        memcpy(storage + relocation->offset, &value, relocation->size);
    }
}

static void place_functions(Device *device, const Module *module) {
    for (size_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        exec_give_address(device->executor, function);
        if (!function->is_defined)
            function->native = device_function_named(function->name);
    }
}

/* `first` is the first GPU's copy of the same code. It is null when loading for the first GPU. */
static void place_module(Device *device, const Module *module, const Module *first) {
    place_functions(device, module);
    for (size_t i = 0; i < module->variables.count; i++) {
        Variable *variable = module->variables.items[i];
        if (first && variable->is_managed)
            variable->address = first->variables.items[i]->address;
        else
            place_variable(device, variable);
    }
}

static void link_pieces(Device *device, const Loaded *loaded, const Loaded *first) {
    Module *const *pieces = loaded->pieces.items;
    for (size_t i = 0; i < loaded->pieces.count; i++)
        place_module(device, pieces[i], first ? first->pieces.items[i] : NULL);
    linker_resolve(pieces, loaded->pieces.count);
    for (size_t i = 0; i < loaded->pieces.count; i++)
        for (size_t j = 0; j < pieces[i]->variables.count; j++)
            if (!first || !pieces[i]->variables.items[j]->is_managed)
                initialise_variable(device, pieces[i]->variables.items[j]);
}

/* Reads what ptxas measured: each line has a function's name, its registers and its frame's
 * bytes. Replacement PTX makes different calls, so the frames do not apply to it. */
static void read_resources(const Device *device, const Module *module, bool is_own_ptx) {
    const char *path = device->setup.resources;
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        return;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        char *rest = strchr(line, ' ');
        if (rest)
            *rest++ = '\0';
        Function *function = rest ? ptx_find_function(module, line) : NULL;
        if (!function)
            continue;
        function->machine_registers = (uint32_t)strtoul(rest, &rest, 10);
        function->machine_frame_bytes = is_own_ptx ? (uint32_t)strtoul(rest, NULL, 10) : 0;
    }
    free(line);
    fclose(file);
}

Module *module_parse_file(Device *device, const char *path, Error *error) {
    FILE *file = fopen(path, "rbe");
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = file ? getdelim(&text, &capacity, '\0', file) : -1;
    if (length < 0)
        report_own_fault(&device->report, "it cannot read the PTX file that it was told to run");
    fclose(file);
    Module *module = ptx_parse(text, (size_t)length, &device->report.source_map, error);
    free(text);
    return module;
}

static Module *parse_fatbin(Device *device, const Request *request, Error *error) {
    if (request->size > LARGEST_FATBIN) {
        SET_FIELD(error->message, "it is larger than %d MiB", LARGEST_FATBIN >> 20);
        return NULL;
    }
    uint8_t *fatbin = alloc_resize(NULL, request->size, 1);
    link_read(device,
              (HostRows){request->address, .own = fatbin, .width = request->size, .count = 1});
    size_t length = 0;
    const char *text = ptx_from_fatbin(fatbin, request->size, &length, error);
    Module *module = text ? ptx_parse(text, length, &device->report.source_map, error) : NULL;
    if (module) {
        char *kept = memcpy(alloc_zeroed(length + 1, 1), text, length);
        ARRAY_PUSH(device->modules->loading.texts, (Text){kept, length});
    }
    free(fatbin);
    return module;
}

/* Each file that was compiled by itself has PTX of its own, and they register in the order of the
 * link. The first takes the path as it is, and the others add ".1", ".2" and so on. */
static Module *parse_replacement(Device *device, size_t number, Error *error) {
    char *path = number == 0 ? alloc_string(device->setup.ptx)
                             : alloc_format("%s.%zu", device->setup.ptx, number);
    Module *module = module_parse_file(device, path, error);
    free(path);
    return module;
}

/* `flags` is set if more pieces of the same device link follow. */
cudaError_t serve_load_module(Device *device, const Request *request) {
    Loaded *loading = &device->modules->loading;
    Error error;
    Module *module = device->setup.ptx
                         ? parse_replacement(device, device->modules->loaded.count, &error)
                         : parse_fatbin(device, request, &error);
    if (module) {
        read_resources(device, module, !device->setup.ptx);
        ARRAY_PUSH(loading->pieces, module);
    } else if (!loading->error.message[0]) {
        loading->error = error;
    }
    if (request->flags)
        return cudaSuccess;
    link_pieces(device, loading, NULL);
    ARRAY_PUSH(device->modules->loaded, *loading);
    *loading = (Loaded){0};
    return ANSWER(device, uint64_t, device->modules->loaded.count);
}

/* Finds the same variable in another compilation. The name is not enough, since the compiler
 * numbers its own variables, such as strings, afresh each time. */
static const Variable *same_variable(const Module *module, const Variable *variable) {
    const Variable *same = ptx_find_variable(module, variable->name);
    if (!same || variable->space == SPACE_SHARED || same->size != variable->size ||
        same->initial.length != variable->initial.length)
        return NULL;
    size_t length = same->initial.length;
    if (length > 0 && memcmp(same->initial.data, variable->initial.data, length) != 0)
        return NULL;
    return same;
}

Function *module_graft(Device *device, Module *other, const Function *kernel) {
    const Modules *modules =
        device->gpu == 0 ? device->modules : device->modules->of_gpu[device->gpu];
    if (!modules || modules->loaded.count != 1 || modules->loaded.items[0].pieces.count != 1)
        return NULL;
    const Module *own = modules->loaded.items[0].pieces.items[0];
    place_functions(device, other);
    for (size_t i = 0; i < other->variables.count; i++) {
        Variable *variable = other->variables.items[i];
        const Variable *same = same_variable(own, variable);
        if (same)
            variable->address = same->address;
        else
            place_variable(device, variable);
    }
    for (size_t i = 0; i < other->variables.count; i++)
        if (!same_variable(own, other->variables.items[i]))
            initialise_variable(device, other->variables.items[i]);
    Function *version = ptx_find_function(other, kernel->name);
    return version && version->parameter_bytes == kernel->parameter_bytes ? version : NULL;
}

Module *module_built_in(Device *device, const char *text) {
    Modules *modules = device->modules;
    Error error;
    if (!modules->built_in)
        modules->built_in = ptx_parse(text, strlen(text), &device->report.source_map, &error);
    if (!modules->built_in)
        report_own_fault(&device->report, error.message);
    return modules->built_in;
}

/* It takes over the name. */
static Named look_up(Modules *modules, Named named) {
    const Loaded *loaded = &modules->loaded.items[named.loaded];
    if (named.is_kernel)
        named.kernel = linker_find_function(loaded->pieces.items, loaded->pieces.count, named.name);
    else
        named.variable =
            linker_find_variable(loaded->pieces.items, loaded->pieces.count, named.name);
    if (named.kernel &&
        (!named.kernel->is_kernel || named.kernel->parameter_bytes > MOST_PARAMETER_BYTES ||
         named.kernel->parameters.count > MOST_PARAMETER_BYTES))
        named.kernel = NULL;
    ARRAY_PUSH(modules->named, named);
    return named;
}

/* The name is in the buffer. */
static Named add_name(Device *device, const Request *request) {
    Modules *modules = device->modules;
    if (request->handle - 1 >= modules->loaded.count || request->size > MAILBOX_BUFFER_BYTES)
        device_end(device, WIRE_PROGRAM_GARBLED);
    char *name = alloc_zeroed(request->size + 1, 1);
    memcpy(name, device->link.mailbox->buffer, request->size);
    return look_up(modules, (Named){request->address, request->handle - 1, name,
                                    request->operation == REQUEST_NAME_KERNEL});
}

cudaError_t serve_name_kernel(Device *device, const Request *request) {
    _Static_assert(sizeof(Slot) == sizeof(AnswerParameter), "slots are sent as they are");
    const Function *kernel = add_name(device, request).kernel;
    if (!kernel || kernel->parameters.count == 0)
        return cudaSuccess;
    return serve_answer(device, kernel->parameters.items, kernel->parameters.count * sizeof(Slot));
}

cudaError_t serve_name_variable(Device *device, const Request *request) {
    const Variable *variable = add_name(device, request).variable;
    return ANSWER(device, uint64_t, variable ? variable->address : 0);
}

static void load_again(Device *device, Modules *modules) {
    size_t number = modules->loaded.count;
    const Loaded *first = &device->modules->loaded.items[number];
    ARRAY_PUSH(modules->loaded, (Loaded){.error = first->error});
    Loaded *loaded = &ARRAY_LAST(modules->loaded);
    for (size_t i = 0; i < first->pieces.count; i++) {
        Error error;
        Module *module = NULL;
        if (device->setup.ptx)
            module = parse_replacement(device, number, &error);
        else
            module = ptx_parse(first->texts.items[i].data, first->texts.items[i].length,
                               &device->report.source_map, &error);
        if (!module)
            report_own_fault(&device->report, error.message);
        read_resources(device, module, !device->setup.ptx);
        ARRAY_PUSH(loaded->pieces, module);
    }
    link_pieces(device, loaded, first);
}

static Modules *of_current_gpu(Device *device) {
    Modules *first = device->modules;
    if (device->gpu == 0)
        return first;
    if (!first->of_gpu[device->gpu])
        first->of_gpu[device->gpu] = modules_create();
    Modules *own = first->of_gpu[device->gpu];
    while (own->loaded.count < first->loaded.count)
        load_again(device, own);
    while (own->named.count < first->named.count) {
        const Named *named = &first->named.items[own->named.count];
        look_up(own,
                (Named){named->host, named->loaded, alloc_string(named->name), named->is_kernel});
    }
    return own;
}

/* A module that cannot be read is reported only if the program goes on to use it. */
static const Named *find(Device *device, uint64_t host) {
    const Modules *modules = of_current_gpu(device);
    for (size_t i = 0; i < modules->named.count; i++) {
        const Named *named = &modules->named.items[i];
        if (named->host != host)
            continue;
        const Loaded *loaded = &modules->loaded.items[named->loaded];
        if (named->kernel || named->variable || !loaded->error.message[0])
            return named;
        char what[sizeof(Error) + 32];
        SET_FIELD(what, "this device code (%s)", loaded->error.message);
        report_unsupported(&device->report, what, device->call.origin);
    }
    return NULL;
}

Function *module_kernel(Device *device, uint64_t host_function) {
    const Named *named = find(device, host_function);
    if (!named || !named->kernel)
        return NULL;
    exec_footprint(device->executor, named->kernel);
    return named->kernel;
}

Allocation *module_variable(Device *device, uint64_t host_variable) {
    const Named *named = find(device, host_variable);
    if (named && named->variable)
        return device_find(device, named->variable->address);
    /* Host code reaches a managed variable at its real address. */
    Allocation *managed = device_find(device, host_variable);
    return managed && managed->kind == MEMORY_MANAGED && managed->is_static ? managed : NULL;
}

cudaError_t serve_symbol_address(Device *device, const Request *request) {
    const Allocation *variable = module_variable(device, request->address);
    return variable ? ANSWER(device, uint64_t, variable->address) : cudaErrorInvalidSymbol;
}

cudaError_t serve_symbol_size(Device *device, const Request *request) {
    const Allocation *variable = module_variable(device, request->address);
    return variable ? ANSWER(device, size_t, variable->size) : cudaErrorInvalidSymbol;
}
