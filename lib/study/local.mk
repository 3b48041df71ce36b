pkginclude_HEADERS += include/sskin/calibrate.h include/sskin/design.h include/sskin/executor.h

lib_libinternal_la_SOURCES += \
  lib/study/calibrate/calibration.c \
  lib/study/calibrate/calibrator.c \
  lib/study/calibrate/forecasts.c \
  lib/study/calibrate/posterior.c lib/study/calibrate/posterior.h \
  lib/study/calibrate/problem.h \
  lib/study/calibrate/rings.c \
  lib/study/calibrate/stages.c \
  lib/study/calibrate/takes.c \
  lib/study/design.c \
  lib/study/designer.c lib/study/designer.h \
  lib/study/experiment.c \
  lib/study/optimize/optimize.c \
  lib/study/optimize/race.c lib/study/optimize/race.h \
  lib/study/optimize/space.c \
  lib/study/prediction.c lib/study/prediction.h \
  lib/study/runner.h \
  lib/study/runner/batch.h \
  lib/study/runner/executor.c \
  lib/study/runner/job.c \
  lib/study/runner/runner.c \
  lib/study/runner/trials.c \
  lib/study/sweep/curve.c lib/study/sweep/curve.h \
  lib/study/sweep/grid.c \
  lib/study/sweep/kinetic.c \
  lib/study/sweep/points.c \
  lib/study/sweep/search.c \
  lib/study/sweep/sweep.c lib/study/sweep/sweep.h

check_PROGRAMS += tests/study/test_curve
check_PROGRAMS += tests/study/test_posterior
check_PROGRAMS += tests/study/test_optimize
check_PROGRAMS += tests/study/test_prediction
check_PROGRAMS += tests/study/test_runner
