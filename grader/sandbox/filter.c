/* Every call is allowed unless a rule refuses it, and a refused call fails with an error rather
 * than killing the program. The first set of rules holds in every sandbox: it closes the ways round
 * the limits on memory and processes, and the parts of the kernel that no CUDA program needs. The
 * second set is added without bubblewrap, and does the work of its namespaces. */
#include "sandbox/filter.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "wire/message.h"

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

/* The arena has a fixed size. An anonymous mapping takes no notice of its descriptor. */
static bool refuse_sharing_but_the_arena(scmp_filter_ctx filter) {
    const struct scmp_arg_cmp of_another_file[] = {{3, SCMP_CMP_MASKED_EQ, MAP_SHARED, MAP_SHARED},
                                                   {4, SCMP_CMP_NE, WIRE_ARENA_FD, 0}};
    scmp_datum_t anonymous = MAP_SHARED | MAP_ANONYMOUS;
    return refuse_flags(filter, SCMP_SYS(mmap), 3, anonymous, anonymous) &&
           seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(mmap),
                                  COUNT_OF(of_another_file), of_another_file) == 0;
}

/* The memory limit does not count these. NVIDIA's driver needs them for pinned memory. */
static bool refuse_uncounted_memory(scmp_filter_ctx filter) {
    return refuse(filter, SCMP_SYS(memfd_create), EPERM) &&
           refuse(filter, SCMP_SYS(shmget), EPERM) && refuse_sharing_but_the_arena(filter) &&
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

/* ---- Without namespaces, other processes and all that Landlock does not govern are in reach. */

static const int refused_to_direct_programs[] = {
    SCMP_SYS(tkill),
    SCMP_SYS(pidfd_open),
    SCMP_SYS(pidfd_send_signal),
    SCMP_SYS(process_vm_readv),
    SCMP_SYS(process_vm_writev),
    SCMP_SYS(setpriority),
    SCMP_SYS(ioprio_set),
    SCMP_SYS(sched_setattr),
    SCMP_SYS(sched_setscheduler),
    SCMP_SYS(sched_setparam),
    SCMP_SYS(migrate_pages),
    SCMP_SYS(move_pages),
    SCMP_SYS(chmod),
    SCMP_SYS(fchmod),
    SCMP_SYS(fchmodat),
    SCMP_SYS(chown),
    SCMP_SYS(fchown),
    SCMP_SYS(lchown),
    SCMP_SYS(fchownat),
    SCMP_SYS(utime),
    SCMP_SYS(utimes),
    SCMP_SYS(futimesat),
    SCMP_SYS(utimensat),
    SCMP_SYS(setxattr),
    SCMP_SYS(lsetxattr),
    SCMP_SYS(fsetxattr),
    SCMP_SYS(removexattr),
    SCMP_SYS(lremovexattr),
    SCMP_SYS(fremovexattr),
    SCMP_SYS(truncate),
    SCMP_SYS(fallocate),
    SCMP_SYS(openat2),
    SCMP_SYS(shmget),
    SCMP_SYS(shmat),
    SCMP_SYS(shmctl),
    SCMP_SYS(msgget),
    SCMP_SYS(msgctl),
    SCMP_SYS(msgsnd),
    SCMP_SYS(msgrcv),
    SCMP_SYS(semget),
    SCMP_SYS(semctl),
    SCMP_SYS(semop),
    SCMP_SYS(semtimedop),
    SCMP_SYS(mq_open),
    SCMP_SYS(mq_unlink),
};

enum {
    /* Calls from here on are newer than these rules; libc does without them. */
    FIRST_UNKNOWN_CALL = 452,
    LAST_UNKNOWN_CALL = 511,
};

static bool refuse_unless(scmp_filter_ctx filter, int call, scmp_datum_t first_argument) {
    struct scmp_arg_cmp other = {0, SCMP_CMP_NE, first_argument, 0};
    return seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(EPERM), call, 1, &other) == 0;
}

static bool refuse_value(scmp_filter_ctx filter, int call, unsigned argument, scmp_datum_t value) {
    return refuse_flags(filter, call, argument, UINT32_MAX, value);
}

static bool refuse_reaching_others(scmp_filter_ctx filter) {
    static const int signalling[] = {SCMP_SYS(kill), SCMP_SYS(tgkill), SCMP_SYS(rt_sigqueueinfo),
                                     SCMP_SYS(rt_tgsigqueueinfo)};
    bool ok = refuse_unless(filter, SCMP_SYS(prlimit64), 0) &&
              refuse_unless(filter, SCMP_SYS(sched_setaffinity), 0) &&
              refuse_value(filter, SCMP_SYS(fcntl), 1, F_SETOWN) &&
              refuse_value(filter, SCMP_SYS(fcntl), 1, F_SETOWN_EX) &&
              refuse_value(filter, SCMP_SYS(ioctl), 1, FIOSETOWN) &&
              refuse_value(filter, SCMP_SYS(ioctl), 1, SIOCSPGRP) &&
              refuse_value(filter, SCMP_SYS(prctl), 0, PR_SET_PDEATHSIG);
    for (size_t i = 0; ok && i < COUNT_OF(signalling); i++)
        ok = refuse_unless(filter, signalling[i], (scmp_datum_t)getpid());
    return ok;
}

/* The supervisor could not see the size of a file with no name. And before version 3, Landlock lets
 * O_TRUNC empty a file that is opened only for reading. */
static bool refuse_opening(scmp_filter_ctx filter, int call, unsigned flags) {
    return refuse_flags(filter, call, flags, O_TMPFILE, O_TMPFILE) &&
           refuse_flags(filter, call, flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_RDONLY) &&
           refuse_flags(filter, call, flags, O_ACCMODE, O_ACCMODE);
}

static bool add_direct_rules(scmp_filter_ctx filter, SandboxRole role) {
    /* NVIDIA's driver makes local sockets of its own. */
    bool is_gpu = role == SANDBOX_GPU_PROGRAM;
    bool ok = refuse(filter, SCMP_SYS(connect), EPERM) &&
              (is_gpu ? refuse_unless(filter, SCMP_SYS(socket), AF_UNIX)
                      : refuse(filter, SCMP_SYS(socket), EPERM));
    if (!ok || role == SANDBOX_TOOL)
        return ok;
    if (!is_gpu)
        ok = refuse(filter, SCMP_SYS(socketpair), EPERM);
    for (size_t i = 0; ok && i < COUNT_OF(refused_to_direct_programs); i++)
        ok = refuse(filter, refused_to_direct_programs[i], EPERM);
    for (int call = FIRST_UNKNOWN_CALL; ok && call <= LAST_UNKNOWN_CALL; call++)
        ok = refuse(filter, call, ENOSYS);
    return ok && refuse_reaching_others(filter) && refuse_opening(filter, SCMP_SYS(open), 1) &&
           refuse_opening(filter, SCMP_SYS(openat), 2);
}

bool filter_load_direct(SandboxRole role) {
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    bool ok = filter && add_rules(filter, role) && add_direct_rules(filter, role) &&
              seccomp_load(filter) == 0;
    if (filter)
        seccomp_release(filter);
    return ok;
}
