/* A libcuda.so.1 that describes a GPU but can run nothing, so that all of the gpu back end short of
 * running is tested on any machine. MOCK_CAPABILITY and MOCK_VERSION change what it says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int cuInit(unsigned flags);
int cuDriverGetVersion(int *version);
int cuDeviceGet(int *device, int ordinal);
int cuDeviceGetName(char *name, int size, int device);
int cuDeviceGetUuid(unsigned char *uuid, int device);
int cuDeviceGetAttribute(int *value, int attribute, int device);

enum {
    ATTRIBUTE_CAPABILITY_MAJOR = 75,
    UUID_BYTES = 16
};

static int setting(const char *name, int usual) {
    const char *value = getenv(name);
    return value ? (int)strtol(value, NULL, 10) : usual;
}

int cuInit(unsigned flags) {
    return (int)flags;
}

int cuDriverGetVersion(int *version) {
    *version = setting("MOCK_VERSION", 13000);
    return 0;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return 0;
}

int cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "Mock GPU");
    return device;
}

int cuDeviceGetUuid(unsigned char *uuid, int device) {
    memset(uuid, 0, UUID_BYTES);
    return device;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    int capability = setting("MOCK_CAPABILITY", 90);
    *value = attribute == ATTRIBUTE_CAPABILITY_MAJOR ? capability / 10 : capability % 10;
    return device;
}
