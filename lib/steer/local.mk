pkginclude_HEADERS += include/sskin/steer.h

lib_libinternal_la_SOURCES += \
  lib/steer/consensus.c \
  lib/steer/controller.c lib/steer/controller.h \
  lib/steer/learn.c \
  lib/steer/nudge_plant.c \
  lib/steer/plant.c lib/steer/plant.h \
  lib/steer/policies.c \
  lib/steer/run.c \
  lib/steer/state.c

check_PROGRAMS += tests/steer/test_controller tests/steer/test_plant
