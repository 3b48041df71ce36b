/* The version, and the optional parts. */
#include "core/error.h"

#include <string.h>

static const struct {
    const char *name;
    const char *job;
    const char *package;
    int built;
} parts[] = {
    [SSKIN_PART_FILES] = {"files", "reading tables",
                          "libcsv (Debian: libcsv-dev; elsewhere, see doc/installing.md)",
                          HAVE_LIBCSV},
    [SSKIN_PART_ARENA] = {"arena", "the arena", "nothing more", 1},
    [SSKIN_PART_CLASSIFIER] = {"classifier", "training the classifier",
                               "libsvm (Debian: libsvm-dev; conda-forge: libsvm)", HAVE_LIBSVM},
};

enum { PART_COUNT = sizeof parts / sizeof *parts };

const char *sskin_version(void) {
    return PACKAGE_VERSION;
}

const char *sskin_part_name(size_t index) {
    return index < PART_COUNT ? parts[index].name : NULL;
}

int sskin_has_part(const char *name) {
    for (size_t i = 0; name != NULL && i < PART_COUNT; i++)
        if (strcmp(parts[i].name, name) == 0)
            return parts[i].built;
    return 0;
}

sskin_status sskin_part_missing(sskin_optional part) {
    return SSKIN_FAIL(SSKIN_NOT_BUILT, "%s needs %s; install it and build libsskin again",
                      parts[part].job, parts[part].package);
}
