pkginclude_HEADERS += include/sskin/calibrate.h include/sskin/design.h

lib_libinternal_la_SOURCES += \
  lib/design/calibrate/box.c \
  lib/design/calibrate/box.h \
  lib/design/calibrate/calibration.c \
  lib/design/calibrate/calibrator.c \
  lib/design/calibrate/calibrator.h \
  lib/design/calibrate/emulator.c \
  lib/design/calibrate/emulator.h \
  lib/design/calibrate/estimate.c \
  lib/design/calibrate/estimate.h \
  lib/design/calibrate/motion.c \
  lib/design/calibrate/motion.h \
  lib/design/calibrate/problem.c \
  lib/design/calibrate/problem.h \
  lib/design/calibrate/runs.c \
  lib/design/calibrate/search.c \
  lib/design/calibrate/search.h \
  lib/design/calibrate/surface.c \
  lib/design/calibrate/surface.h \
  lib/design/calibrate/symmetric.c \
  lib/design/calibrate/symmetric.h \
  lib/design/sweep/agreement.c \
  lib/design/sweep/curve.c \
  lib/design/sweep/curve.h \
  lib/design/sweep/design.c \
  lib/design/sweep/designer.c \
  lib/design/sweep/designer.h \
  lib/design/sweep/grid.c \
  lib/design/sweep/points.c \
  lib/design/sweep/search.c \
  lib/design/sweep/study.h \
  lib/design/sweep/tables.h \
  lib/design/sweep/trials.c \
  lib/design/experiment.c \
  lib/design/experiment.h \
  lib/design/kinetic.c

check_PROGRAMS += tests/design/test_curve tests/design/test_estimate
tests_design_test_curve_LDADD = $(SUITE_LIBS)
tests_design_test_estimate_LDADD = $(SUITE_LIBS)
