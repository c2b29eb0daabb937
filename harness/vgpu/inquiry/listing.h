/* A rough reading of the submission's text, for the names that PTX without debug information lacks.
 * Where it finds nothing, callers fall back on words such as "a value from line 12". */
#ifndef VGPU_INQUIRY_LISTING_H
#define VGPU_INQUIRY_LISTING_H

#include "vgpu/ptx/program.h"

typedef struct {
    char text[40];
} Name;

typedef struct {
    Name name;
    bool is_pointer, is_real;
    bool is_number; /* and not a pointer or a struct */
} Parameter;

typedef ARRAY_OF(Parameter) Parameters;

typedef struct {
    const SourceMap *source_map;
    char *text;
    ARRAY_OF(const char *) lines; /* each starts with LISTING_GIVEN or LISTING_OWN */
} Listing;

void listing_open(Listing *listing, const SourceMap *source_map, const char *text);
void listing_close(Listing *listing);

/* The location's line number; 0 if it is not known. */
unsigned listing_number(const Listing *listing, Location location);
/* The text of the line; "" for a line of another file. */
const char *listing_line(const Listing *listing, Location location);
bool listing_is_given(const Listing *listing, Location location);
/* Whether every launch of the kernel is in code that the lab gave. */
bool listing_launch_is_given(const Listing *listing, const char *kernel);
/* The first line from `start` to `end` that has the word; or 0. */
unsigned listing_first_use(const Listing *listing, Location start, Location end, const char *word);
/* The last line from `start` to `end` that assigns to the variable; or 0. */
unsigned listing_latest_setting(const Listing *listing, Location start, Location end,
                                const char *variable);

/* The parameters of the function whose definition starts there. */
Parameters listing_parameters(const Listing *listing, Location start, const char *function);
/* The plain variables that a line sets, in order. Returns how many. */
size_t listing_assigned(const char *line, Name *names, size_t room);
/* "if" or "for", if the line has one whose body is only a semicolon; else null. */
const char *listing_empty_statement(const char *line);
/* The array whose element a line sets; empty if there is none. */
Name listing_assigned_array(const char *line);

#endif
