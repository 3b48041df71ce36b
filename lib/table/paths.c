#include "table/paths.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; /* as in Linux */

static int join(const char *folder, const char *name, char path[PATH_MAX]) {
    const bool fits = snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
    return fits ? 0 : ENAMETOOLONG;
}

/* Opening such a name would open its file afresh: at the start, and not for appending. */
static bool is_descriptor(const char *folder, const char *name) {
    char descriptors[PATH_MAX];
    const size_t digits = strspn(name, "0123456789");
    return digits > 0 && digits < 10 && name[digits] == '\0' &&
           realpath("/dev/fd", descriptors) != NULL && strcmp(folder, descriptors) == 0;
}

int sskin_path_resolve(const char *path, int standard, char target[PATH_MAX], int *descriptor) {
    *descriptor = strcmp(path, "-") == 0 ? standard : -1;
    *target = '\0';
    if (*descriptor >= 0)
        return 0;

    char next[PATH_MAX], folder[PATH_MAX], link[PATH_MAX];
    int error = join(path[0] == '/' ? "/" : ".", path, next);
    for (int links = 0; error == 0 && links < MAX_LINKS; links++) {
        char *name = strrchr(next, '/');
        *name++ = '\0';
        if (realpath(next, folder) == NULL)
            return errno;
        if (is_descriptor(folder, name)) {
            *descriptor = (int)strtol(name, NULL, 10);
            *target = '\0';
            return 0;
        }
        if ((error = join(folder, name, target)) != 0)
            return error;

        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return 0;
        link[length] = '\0';
        error = join(link[0] == '/' ? "/" : folder, link, next);
    }
    return error != 0 ? error : ELOOP;
}
