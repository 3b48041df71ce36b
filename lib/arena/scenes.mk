pkginclude_HEADERS += include/sskin/scenes.h

lib_libinternal_la_SOURCES += \
  lib/arena/draw.c \
  lib/arena/file.h lib/arena/load.c lib/arena/save.c \
  lib/arena/needs.c \
  lib/arena/scenes.c \
  lib/design/inputs.c lib/design/inputs.h \
  lib/design/markers.c lib/design/markers.h \
  lib/design/measure.c \
  lib/design/runs.c

check_PROGRAMS += tests/arena/test_scenes
tests_arena_test_scenes_LDADD = $(SUITE_LIBS)
