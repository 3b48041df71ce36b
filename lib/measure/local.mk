pkginclude_HEADERS += include/sskin/behaviours.h

lib_libinternal_la_SOURCES += \
  lib/measure/behaviour_graph.c \
  lib/measure/behaviours.c \
  lib/measure/blocks.c \
  lib/measure/chord.c lib/measure/chord.h \
  lib/measure/cloud.c \
  lib/measure/copies.c \
  lib/measure/drift.c \
  lib/measure/forecast.c \
  lib/measure/gyration.c \
  lib/measure/inactivity.c \
  lib/measure/inputs.c \
  lib/measure/list.c lib/measure/list.h lib/measure/measure.h \
  lib/measure/markers.c \
  lib/measure/motion.c \
  lib/measure/noise.c \
  lib/measure/nudges.c \
  lib/measure/rattling.c \
  lib/measure/replay.c lib/measure/replay.h \
  lib/measure/spells.c \
  lib/measure/spread.c \
  lib/measure/summary.c \
  lib/measure/tracking.c \
  lib/measure/travel.c

check_PROGRAMS += tests/measure/test_list
check_PROGRAMS += tests/measure/test_forecast
