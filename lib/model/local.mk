pkginclude_HEADERS += include/sskin/model.h include/sskin/piston.h

lib_libinternal_la_SOURCES += \
  lib/model/model.c lib/model/model.h lib/model/handle.h \
  lib/model/predict.c \
  lib/model/batch.c lib/model/batch.h lib/model/block.h \
  lib/model/piston_closed.c lib/model/series.h \
  lib/model/piston_ode.c \
  lib/model/moments.c lib/model/nudge_law.h \
  lib/model/curve.c \
  lib/model/nudges.c lib/model/nudges.h \
  lib/model/sample.c

tests_libsupport_la_SOURCES += tests/support/models.h
check_PROGRAMS += tests/model/test_moments tests/model/test_piston tests/model/test_sample
