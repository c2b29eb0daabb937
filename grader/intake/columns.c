#include "intake/columns.h"

#include <stdint.h>

size_t columns_index(const Columns *columns, ColumnRole role) {
    for (size_t i = 0; i < columns->roles.count; i++)
        if (columns->roles.items[i] == role)
            return i;
    return SIZE_MAX;
}

bool columns_have(const Columns *columns, ColumnRole role) {
    return columns_index(columns, role) != SIZE_MAX;
}
