pkginclude_HEADERS += include/sskin/fit.h

lib_libinternal_la_SOURCES += \
  lib/fit/fit.c lib/fit/fit.h lib/fit/handle.h \
  lib/fit/space.c lib/fit/space.h \
  lib/fit/few_trials.c \
  lib/fit/problem.c lib/fit/problem.h \
  lib/fit/search.c \
  lib/fit/errors.c \
  lib/fit/intervals.c \
  lib/fit/warnings.c \
  lib/fit/report.c \
  lib/fit/drift_table.c lib/fit/drift_table.h \
  lib/fit/drift_arrays.c lib/fit/drift_rows.c \
  lib/fit/grouping.c \
  lib/fit/plan.c

check_PROGRAMS += tests/fit/test_drift_table tests/fit/test_fit tests/fit/test_fit_random \
  tests/fit/test_plan
EXTRA_DIST += tests/fit/fitting.h tests/fit/fixtures.h
