/* Without libcsv no file opens, so the code above needs no case of its own. */
#include "core/error.h"
#include "table/read/table.h"

sskin_status sskin_source_from_file(const char *path, sskin_source *source) {
    *source = (sskin_source){.name = path};
    return sskin_part_missing(SSKIN_PART_FILES);
}

sskin_status sskin_split_list(const char *list, sskin_cells *row) {
    (void)list, (void)row;
    return sskin_part_missing(SSKIN_PART_FILES);
}
