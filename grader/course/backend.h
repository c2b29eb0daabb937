/* Where submissions run. A course file may fix it, by asking for measured or modelled times. */
#ifndef COURSE_BACKEND_H
#define COURSE_BACKEND_H

typedef enum {
    BACKEND_AUTO,
    BACKEND_GPU,
    BACKEND_VIRTUAL
} Backend;

const char *backend_name(Backend backend);
/* BACKEND_AUTO for any other name. */
Backend backend_named(const char *name);

#endif
