/* A libcuda.so.1 that describes a GPU but can run nothing, so that all of the gpu back end short of
 * running is tested on any machine. MOCK_CAPABILITY, MOCK_VERSION and MOCK_CARDS change what it
 * says; a second card is of another model. */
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
    return ordinal >= setting("MOCK_CARDS", 1);
}

int cuDeviceGetName(char *name, int size, int device) {
    snprintf(name, (size_t)size, "%s GPU", device == 1 ? "Other" : "Mock");
    return 0;
}

int cuDeviceGetUuid(unsigned char *uuid, int device) {
    memset(uuid, device, UUID_BYTES);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    int capability = setting("MOCK_CAPABILITY", 90);
    *value = attribute == ATTRIBUTE_CAPABILITY_MAJOR ? capability / 10 : capability % 10;
    return device;
}
