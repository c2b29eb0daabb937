#include "build/gpu.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "system/process.h"

/* From cuda.h, which the grader is built without. */
enum {
    ATTRIBUTE_CAPABILITY_MAJOR = 75,
    ATTRIBUTE_CAPABILITY_MINOR = 76,
    UUID_BYTES = 16
};

enum {
    PROBE_SECONDS = 60
};

typedef struct {
    int (*init)(unsigned flags);
    int (*version)(int *version);
    int (*device)(int *device, int ordinal);
    int (*name)(char *name, int size, int device);
    int (*uuid)(unsigned char *uuid, int device);
    int (*attribute)(int *value, int attribute, int device);
} Driver;

typedef struct {
    bool found;
    Gpu gpu;
    Error error;
} Probe;

static bool load_function(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool load_driver(Driver *driver, Path *folder, Error *error) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return error_set(error, "no NVIDIA driver is installed");
    struct link_map *map = NULL;
    if (dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 ||
        !load_function(library, "cuInit", &driver->init) ||
        !load_function(library, "cuDriverGetVersion", &driver->version) ||
        !load_function(library, "cuDeviceGet", &driver->device) ||
        !load_function(library, "cuDeviceGetName", &driver->name) ||
        !load_function(library, "cuDeviceGetUuid", &driver->uuid) ||
        !load_function(library, "cuDeviceGetAttribute", &driver->attribute))
        return error_set(error, "the NVIDIA driver is too old");
    *folder = path_parent(path_resolve(map->l_name).text);
    return true;
}

/* Times from different models must not be mixed. */
static void add_if_alike(Gpu *gpu, const Driver *driver, int device) {
    char name[sizeof gpu->name] = "";
    unsigned char uuid[UUID_BYTES];
    if (driver->name(name, sizeof name - 1, device) || strcmp(name, gpu->name) != 0 ||
        driver->uuid(uuid, device))
        return;
    Text text = {0};
    for (size_t i = 0; i < UUID_BYTES; i++) {
        bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
        text_format(&text, "%s%02x", starts_group ? "-" : "", uuid[i]);
    }
    SET_FIELD(gpu->uuids[gpu->count], "GPU-%s", text_string(&text));
    /* The slices of a partitioned card share its UUID, so they count as one card. */
    if (gpu->count == 0 || strcmp(gpu->uuids[gpu->count], gpu->uuids[0]) != 0)
        gpu->count++;
    text_free(&text);
}

static bool ask_driver(Gpu *gpu, Error *error) {
    Driver driver = {0};
    if (!load_driver(&driver, &gpu->driver_folder, error))
        return false;
    int code = driver.init(0);
    if (code != 0)
        return error_set(error, "the NVIDIA driver finds no device: CUDA error %d", code);
    int device = 0, major = 0, minor = 0;
    if (driver.version(&gpu->driver_version) || driver.device(&device, 0) ||
        driver.name(gpu->name, sizeof gpu->name - 1, device) ||
        driver.attribute(&major, ATTRIBUTE_CAPABILITY_MAJOR, device) ||
        driver.attribute(&minor, ATTRIBUTE_CAPABILITY_MINOR, device))
        return error_set(error, "the NVIDIA driver cannot describe device 0");
    gpu->capability = major * 10 + minor;
    for (int i = 0; gpu->count < GPU_MOST_CARDS && driver.device(&device, i) == 0; i++)
        add_if_alike(gpu, &driver, device);
    return gpu->count > 0 || error_set(error, "the NVIDIA driver cannot describe device 0");
}

bool gpu_probe(Gpu *gpu, Error *error) {
    Probe probe = {0};
    int ends[2];
    pid_t pid = process_fork_with_pipe(ends, error);
    if (pid < 0)
        return false;
    if (pid == 0) {
        alarm(PROBE_SECONDS);
        dup2(STDERR_FILENO, STDOUT_FILENO); /* stdout may be for a record alone */
        probe.found = ask_driver(&probe.gpu, &probe.error);
        _exit(!file_send(ends[1], (const char *)&probe, sizeof probe));
    }
    close(ends[1]);
    Text reply = {0};
    file_drain(ends[0], sizeof probe, &reply);
    close(ends[0]);
    process_wait(pid);
    if (reply.length == sizeof probe)
        memcpy(&probe, reply.data, sizeof probe);
    else
        SET_FIELD(probe.error.message, "the NVIDIA driver crashed or hung");
    text_free(&reply);
    *gpu = probe.gpu;
    *error = probe.error;
    return probe.found;
}

int gpu_lock(const Gpu *gpu, int mode, size_t *card, Error *error) {
    /* Each card is tried without waiting, and then the first is waited for. That first card depends
     * on the process, so that those who wait are spread over the cards. */
    size_t count = MAX_OF(gpu->count, 1);
    for (size_t tried = 0;; tried++) {
        *card = ((size_t)getpid() + tried) % count;
        /* Not under TMPDIR: every user of this GPU must find the same file. */
        Path path = path_format("/tmp/cuda-labs-%s.lock", gpu->uuids[*card]);
        int lock = file_lock(path.text, tried < count ? mode | LOCK_NB : mode);
        if (lock >= 0)
            return lock;
        if (tried == count) {
            SET_FIELD(error->message, "cannot lock %s: %s", path.text, strerror(errno));
            return -1;
        }
    }
}
