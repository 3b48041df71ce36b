pkginclude_HEADERS += include/sskin/io.h

lib_libinternal_la_SOURCES += \
  lib/io/table/decimal.c lib/io/table/decimal.h \
  lib/io/table/header.c \
  lib/io/table/row.c lib/io/table/rows.h \
  lib/io/table/table.c lib/io/table/table.h

lib_libinternal_la_SOURCES += \
  lib/io/fields.c \
  lib/io/forms/drift_table.c \
  lib/io/forms/long.c \
  lib/io/forms/motive.c lib/io/forms/motive.h lib/io/forms/motive_layout.c \
  lib/io/reader.c \
  lib/io/reading.c lib/io/reading.h \
  lib/io/rounded_times.c lib/io/rounded_times.h \
  lib/io/forms/wide.c \
  lib/io/write.c

if HAVE_LIBCSV
lib_libinternal_la_SOURCES += lib/io/table/rows.c
check_PROGRAMS += tests/io/test_table tests/io/test_read
else
lib_libinternal_la_SOURCES += lib/io/table/rows_missing.c
endif

check_PROGRAMS += tests/io/test_write
tests_io_test_table_LDADD = $(SUITE_LIBS)
tests_io_test_read_LDADD = $(SUITE_LIBS)
tests_io_test_write_LDADD = $(SUITE_LIBS)

EXTRA_DIST += tests/io/scratch.h
