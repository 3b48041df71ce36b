pkginclude_HEADERS += include/sskin/steer.h

lib_libinternal_la_SOURCES += \
  lib/steer/arena_plant.c \
  lib/steer/baselines.c \
  lib/steer/consensus.c lib/steer/consensus.h \
  lib/steer/controller.c lib/steer/controller.h \
  lib/steer/greedy.c \
  lib/steer/learn.c lib/steer/learn.h \
  lib/steer/navigation.c \
  lib/steer/nudge_plant.c \
  lib/steer/plant.c lib/steer/plant.h \
  lib/steer/run.c \
  lib/steer/state.c lib/steer/state.h

check_PROGRAMS += tests/steer/test_controller tests/steer/test_plant
tests_steer_test_controller_LDADD = $(SUITE_LIBS)
tests_steer_test_plant_LDADD = $(SUITE_LIBS)
