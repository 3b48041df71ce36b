pkginclude_HEADERS += include/sskin/arena.h include/sskin/scenes.h

lib_libinternal_la_SOURCES += \
  lib/arena/arena.c lib/arena/arena.h \
  lib/arena/candidates.c \
  lib/arena/collider.c \
  lib/arena/contacts.h \
  lib/arena/crowd.c lib/arena/crowd.h \
  lib/arena/draw.c \
  lib/arena/drive_file.c \
  lib/arena/drivers.c \
  lib/arena/geometry.c lib/arena/geometry.h \
  lib/arena/handle.h \
  lib/arena/impacts.h \
  lib/arena/light.c \
  lib/arena/lists.c \
  lib/arena/load.c \
  lib/arena/motion.c \
  lib/arena/needs.c \
  lib/arena/parameters.c \
  lib/arena/parting.c \
  lib/arena/pattern.c lib/arena/pattern.h \
  lib/arena/record.c \
  lib/arena/robot.c lib/arena/robot.h \
  lib/arena/rules.c \
  lib/arena/save.c \
  lib/arena/scenes.c \
  lib/arena/simulation.c lib/arena/simulation.h \
  lib/arena/snapshot.c \
  lib/arena/solver.c \
  lib/arena/start.c \
  lib/arena/uncertainty.c lib/arena/uncertainty.h \
  lib/arena/world.c lib/arena/world.h

tests_libsupport_la_SOURCES += tests/arena/support.h

check_PROGRAMS += tests/arena/test_arena
check_PROGRAMS += tests/arena/test_collider
check_PROGRAMS += tests/arena/test_mechanics
check_PROGRAMS += tests/arena/test_scenes
