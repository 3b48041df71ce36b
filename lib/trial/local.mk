pkginclude_HEADERS += include/sskin/trial.h

lib_libinternal_la_SOURCES += \
  lib/trial/analyzer.c lib/trial/analyzer.h \
  lib/trial/bodies.c \
  lib/trial/checks.c \
  lib/trial/frozen.c \
  lib/trial/glitches.c \
  lib/trial/handle.h \
  lib/trial/identity.c \
  lib/trial/jumps.c \
  lib/trial/sampled.c \
  lib/trial/trial.c lib/trial/trial.h

check_PROGRAMS += tests/trial/test_trial
EXTRA_DIST += tests/trial/analyze_file.c
