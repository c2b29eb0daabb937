#include "sandbox/filter.h"

#include <errno.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <unistd.h>

/* No compiler or CUDA program needs these, and each opens much of the kernel or undoes a limit. */
static const int refused_to_all[] = {
    SCMP_SYS(unshare),        SCMP_SYS(setns),       SCMP_SYS(mount), SCMP_SYS(ptrace),
    SCMP_SYS(keyctl),         SCMP_SYS(add_key),     SCMP_SYS(bpf),   SCMP_SYS(perf_event_open),
    SCMP_SYS(io_uring_setup), SCMP_SYS(request_key),
};

static bool refuse(scmp_filter_ctx filter, int call, uint32_t error_number) {
    return seccomp_rule_add(filter, SCMP_ACT_ERRNO(error_number), call, 0) == 0;
}

/* Refuses a call when the `mask` bits of one argument equal `bits`. */
static bool refuse_flags(scmp_filter_ctx filter, int call, unsigned argument, scmp_datum_t mask,
                         scmp_datum_t bits) {
    struct scmp_arg_cmp flags = {argument, SCMP_CMP_MASKED_EQ, mask, bits};
    return seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EPERM), call, 1, &flags) == 0;
}

/* Limits on time and memory hold for each process, so a program gets only one. */
static bool refuse_processes(scmp_filter_ctx filter) {
    return refuse(filter, SCMP_SYS(fork), EPERM) && refuse(filter, SCMP_SYS(vfork), EPERM) &&
           refuse_flags(filter, SCMP_SYS(clone), 0, CLONE_THREAD, 0);
}

/* The memory limit does not count these. NVIDIA's driver needs them for pinned memory. */
static bool refuse_uncounted_memory(scmp_filter_ctx filter) {
    return refuse(filter, SCMP_SYS(memfd_create), EPERM) &&
           refuse(filter, SCMP_SYS(shmget), EPERM) &&
           refuse_flags(filter, SCMP_SYS(mmap), 3, MAP_SHARED, MAP_SHARED) &&
           refuse_flags(filter, SCMP_SYS(mmap), 3, MAP_GROWSDOWN, MAP_GROWSDOWN);
}

static bool add_rules(scmp_filter_ctx filter, SandboxRole role) {
    for (size_t i = 0; i < COUNT_OF(refused_to_all); i++)
        if (!refuse(filter, refused_to_all[i], EPERM))
            return false;
    /* A filter cannot read clone3's flags. On ENOSYS, libc uses clone. */
    return refuse(filter, SCMP_SYS(clone3), ENOSYS) &&
           (role == SANDBOX_TOOL || refuse_processes(filter)) &&
           (role != SANDBOX_PROGRAM || refuse_uncounted_memory(filter));
}

int filter_open(SandboxRole role, Error *error) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    int fd = memfd_create("filter", MFD_CLOEXEC);
    bool ok = filter && fd >= 0 && add_rules(filter, role) && seccomp_export_bpf(filter, fd) == 0 &&
              lseek(fd, 0, SEEK_SET) == 0;
    if (filter)
        seccomp_release(filter);
    if (ok)
        return fd;
    if (fd >= 0)
        close(fd);
    SET_FIELD(error->message, "cannot make the sandbox's seccomp filter");
    return -1;
}
