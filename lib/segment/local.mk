pkginclude_HEADERS += include/sskin/segment.h

lib_libinternal_la_SOURCES += \
  lib/segment/balls.c \
  lib/segment/classifier.c \
  lib/segment/dynamics.c lib/segment/dynamics.h lib/segment/dynamics_file.c \
  lib/segment/hdbscan.c lib/segment/hdbscan.h \
  lib/segment/held_out.c \
  lib/segment/koopman.c \
  lib/segment/labels.c \
  lib/segment/normal_equations.c \
  lib/segment/observables.c \
  lib/segment/orthogonal.c \
  lib/segment/panels.c \
  lib/segment/regression.h \
  lib/segment/segment.h \
  lib/segment/segmenter.c \
  lib/segment/select.c \
  lib/segment/series.c lib/segment/series.h \
  lib/segment/spanning_tree.c

check_PROGRAMS += tests/segment/test_koopman tests/segment/test_hdbscan tests/segment/test_dynamics
