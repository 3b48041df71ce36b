#include "core/error.h"
#include "core/number.h"
#include "core/work.h"
#include "table/read/source.h"

sskin_status sskin_arrays_next(void *state, sskin_cells *row) {
    sskin_arrays *arrays = state;
    const size_t index = arrays->rows_given++;
    row->count = row->used = 0;
    row->line = row->last_line = index + 1;

    for (size_t i = 0; i < arrays->columns && index <= arrays->rows; i++) {
        char number[SSKIN_NUMBER_SIZE];
        const char *cell = number;
        if (index == 0)
            cell = arrays->names[i];
        else if (arrays->numbers[i] != NULL)
            sskin_number_format(arrays->numbers[i][index - 1], number);
        else
            cell = arrays->texts[i] != NULL ? arrays->texts[i][index - 1] : NULL;

        SSKIN_REQUIRE(cell);
        SSKIN_TRY(sskin_cells_append(row, cell, strlen(cell)));
    }
    return sskin_progress((double)index / ((double)arrays->rows + 1));
}
