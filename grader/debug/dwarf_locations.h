/* Reads where a variable is held, in the forms that nvcc writes: see symbols.h. */
#ifndef DEBUG_DWARF_LOCATIONS_H
#define DEBUG_DWARF_LOCATIONS_H

#include <elfutils/libdw.h>

#include "debug/symbols.h"

/* Sets the variable's holding, and adds the probes for its cell to the function, which is null for
 * a global. */
void dwarf_location_read(DebugVariable *variable, Dwarf_Die *entry, const DebugModule *module,
                         DebugFunction *function);

#endif
