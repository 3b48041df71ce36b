pkginclude_HEADERS += include/sskin/arena.h

lib_libinternal_la_SOURCES += \
  lib/arena/arena.c lib/arena/handle.h \
  lib/arena/collider.c \
  lib/arena/geometry.h \
  lib/arena/measure.c \
  lib/arena/record.c \
  lib/arena/robot.c \
  lib/arena/simulation.c lib/arena/simulation.h \
  lib/arena/solver.c \
  lib/arena/start.c \
  lib/arena/trials.c \
  lib/arena/world.c lib/arena/world.h

if HAVE_CHIPMUNK
noinst_PROGRAMS += tests/bench/plain_arena
tests_bench_plain_arena_LDADD = lib/libsskin.la -lchipmunk
endif

tests_libsupport_la_SOURCES += tests/arena/support.h
check_PROGRAMS += tests/arena/test_arena tests/arena/test_mechanics
tests_arena_test_arena_LDADD = $(SUITE_LIBS)
tests_arena_test_mechanics_LDADD = $(SUITE_LIBS)
