lib_libinternal_la_SOURCES += \
  lib/numeric/distributions.c \
  lib/numeric/distributions.h \
  lib/numeric/gaussian_process.c lib/numeric/gaussian_process.h \
  lib/numeric/lapack.h \
  lib/numeric/least_squares.c \
  lib/numeric/least_squares.h \
  lib/numeric/moments.c \
  lib/numeric/moments.h \
  lib/numeric/symmetric.c \
  lib/numeric/symmetric.h \
  lib/numeric/tally.h

check_PROGRAMS += tests/numeric/test_numeric
