pkginclude_HEADERS += include/sskin/trial.h

lib_libinternal_la_SOURCES += \
  lib/trial/analyzer.c lib/trial/analyzer.h \
  lib/trial/checks.c \
  lib/trial/cloud.c \
  lib/trial/drift.c \
  lib/trial/glitches.c \
  lib/trial/handle.h \
  lib/trial/inactivity.c \
  lib/trial/jumps.c \
  lib/trial/row.c \
  lib/trial/sampled.c \
  lib/trial/sheet.c lib/trial/sheet.h \
  lib/trial/spells.c \
  lib/trial/spread.c \
  lib/trial/summary.c \
  lib/trial/tables.c lib/trial/tables.h \
  lib/trial/trial.c

check_PROGRAMS += tests/trial/test_trial
tests_trial_test_trial_LDADD = $(SUITE_LIBS)
EXTRA_DIST += tests/trial/analyze_file.c
