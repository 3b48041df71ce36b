pkginclude_HEADERS += include/sskin/io.h

lib_libinternal_la_SOURCES += \
  lib/io/table/arrays.c lib/io/table/cells.c lib/io/table/cells.h lib/io/table/header.c \
  lib/io/table/source.h lib/io/table/table.c lib/io/table/table.h \
  lib/io/forms/drift_table.c lib/io/forms/find.c lib/io/forms/layout.c lib/io/forms/layout.h \
  lib/io/forms/motive.c lib/io/forms/names.c lib/io/forms/names.h lib/io/forms/plain.c \
  lib/io/forms/suggest.c lib/io/forms/trackmate.c lib/io/forms/vicon.c \
  lib/io/pose.c lib/io/reader.c lib/io/samples.c lib/io/samples.h lib/io/write.c

if HAVE_LIBCSV
lib_libinternal_la_SOURCES += lib/io/table/lines.c lib/io/table/lines.h lib/io/table/split.c
check_PROGRAMS += tests/io/test_table tests/io/test_read
else
lib_libinternal_la_SOURCES += lib/io/table/split_missing.c
endif

check_PROGRAMS += tests/io/test_write
tests_io_test_table_LDADD = $(SUITE_LIBS)
tests_io_test_read_LDADD = $(SUITE_LIBS)
tests_io_test_write_LDADD = $(SUITE_LIBS)

EXTRA_DIST += tests/io/scratch.h
