/* The options that let the virtual GPU watch host code. libvgpu.so supplies the sanitizers' hooks,
 * and so sees what that code reads, writes and divides by. */
#ifndef BUILD_HOOKS_H
#define BUILD_HOOKS_H

/* For the host compiler, through nvcc's -Xcompiler. With DWARF 5, addr2line names nvcc's temporary
 * file for inline functions. */
#define HOOKS_LINES_ONLY "-gdwarf-4,-g1"
/* These also record where each local variable lies, so that a copy past its end is seen.
 * Temporaries are not recorded, so -fstack-reuse keeps them from sharing a place with a variable
 * that is. */
#define HOOKS_VARIABLES "-gdwarf-4,-g2,-fno-var-tracking,-fstack-reuse=named_vars"
#define HOOKS_COMPILER_OPTIONS                                                                     \
    "-fsanitize=thread,-fsanitize=integer-divide-by-zero,-fno-builtin,"                            \
    "-U_FORTIFY_SOURCE," HOOKS_VARIABLES

/* For the linker: the calls on memory, the heap and the clocks, and the waits. */
#define HOOKS_LINKER_OPTIONS                                                                       \
    "--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=malloc,--wrap=calloc,--wrap=realloc,"       \
    "--wrap=free,--wrap=_Znwm,--wrap=_Znam,--wrap=_ZdlPv,--wrap=_ZdlPvm,--wrap=_ZdaPv,"            \
    "--wrap=sleep,--wrap=usleep,--wrap=nanosleep,--wrap=sched_yield,--wrap=sem_wait,"              \
    "--wrap=sem_trywait,--wrap=sem_timedwait,--wrap=pthread_cond_timedwait,"                       \
    "--wrap=pthread_cond_clockwait,"                                                               \
    "--wrap=clock,--wrap=gettimeofday,--wrap=clock_gettime,"                                       \
    "--wrap=_ZNSt6chrono3_V212system_clock3nowEv,--wrap=_ZNSt6chrono3_V212steady_clock3nowEv"

#endif
