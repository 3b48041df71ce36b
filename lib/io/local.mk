pkginclude_HEADERS += include/sskin/io.h

lib_libinternal_la_SOURCES += \
  lib/io/forms/drift_table.c \
  lib/io/forms/find.c \
  lib/io/forms/layout.c lib/io/forms/layout.h \
  lib/io/forms/motive.c \
  lib/io/forms/names.c \
  lib/io/forms/plain.c \
  lib/io/forms/trackmate.c \
  lib/io/forms/vicon.c \
  lib/io/guard.c \
  lib/io/pose.c \
  lib/io/reader.c \
  lib/io/samples.c \
  lib/io/write.c

if HAVE_LIBCSV
check_PROGRAMS += tests/io/test_read
endif

check_PROGRAMS += tests/io/test_write

EXTRA_DIST += tests/io/scratch.h
