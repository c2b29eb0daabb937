/* Where submissions run. A course file may pin it, by its source of timing. */
#ifndef COURSE_BACKEND_H
#define COURSE_BACKEND_H

typedef enum {
    BACKEND_AUTO,
    BACKEND_GPU,
    BACKEND_VIRTUAL
} Backend;

#endif
