pkginclude_HEADERS += include/sskin/analysis.h

lib_libinternal_la_SOURCES += \
  lib/analysis/correlation.c lib/analysis/correlation.h \
  lib/analysis/drift.c \
  lib/analysis/fft.c lib/analysis/fft.h \
  lib/analysis/gini.c \
  lib/analysis/hull.c \
  lib/analysis/inactivity.c \
  lib/analysis/input.h \
  lib/analysis/motion.c \
  lib/analysis/moving_mean.c \
  lib/analysis/msd.c lib/analysis/msd.h lib/analysis/msd_direct.c lib/analysis/msd_fourier.c \
  lib/analysis/rattling.c \
  lib/analysis/slope.c \
  lib/analysis/times.c

check_PROGRAMS += tests/analysis/test_direct_sums \
  tests/analysis/test_measures tests/analysis/test_msd tests/analysis/test_times
