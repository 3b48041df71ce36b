#include "core/error.h"

#include "core/number.h"

#include <stdarg.h>
#include <string.h>

static _Thread_local char last_error[SSKIN_MESSAGE_SIZE];

void sskin_set_error(const char *format, ...) {
    char message[SSKIN_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    sskin_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, strlen(message) + 1);
}

const char *sskin_last_error(void) {
    return last_error;
}

const char *sskin_status_text(sskin_status status) {
    switch (status) {
    case SSKIN_OK: return "success";
    case SSKIN_INVALID: return "invalid argument";
    case SSKIN_UNKNOWN_NAME: return "unknown name";
    case SSKIN_LIMIT: return "past a limit";
    case SSKIN_NO_MEMORY: return "out of memory";
    case SSKIN_NUMERIC: return "numerical failure";
    case SSKIN_NO_SOLUTION: return "no solution";
    case SSKIN_NOT_IDENTIFIABLE: return "not identifiable";
    case SSKIN_IO: return "input or output failed";
    case SSKIN_FORMAT: return "broken or ambiguous file";
    case SSKIN_NOT_BUILT: return "part not built";
    case SSKIN_INTERRUPTED: return "interrupted";
    }
    return "unknown status";
}
