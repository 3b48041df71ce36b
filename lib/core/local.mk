pkginclude_HEADERS += include/sskin/sskin.h include/sskin/core.h

lib_libinternal_la_SOURCES += \
  lib/core/charconv.cpp \
  lib/core/clock.c lib/core/clock.h \
  lib/core/cpu.c lib/core/cpu.h \
  lib/core/error.c lib/core/error.h \
  lib/core/memory.c lib/core/memory.h \
  lib/core/number.c lib/core/number.h \
  lib/core/parameters.c lib/core/parameters.h \
  lib/core/parts.c \
  lib/core/random.c lib/core/random.h \
  lib/core/sort.h \
  lib/core/time_grid.c lib/core/time_grid.h \
  lib/core/time_restore.c \
  lib/core/time_rounding.c \
  lib/core/values.c lib/core/values.h \
  lib/core/work.c lib/core/work.h

check_PROGRAMS += tests/core/test_core
