pkginclude_HEADERS += include/sskin/columns.h include/sskin/text.h

lib_libinternal_la_SOURCES += \
  lib/table/columns.c lib/table/columns.h \
  lib/table/csv_text.c lib/table/csv_text.h \
  lib/table/labels.c lib/table/labels.h \
  lib/table/outputs.c lib/table/outputs.h \
  lib/table/read/cells.c \
  lib/table/read/table.c lib/table/read/table.h \
  lib/table/input.c lib/table/input.h

if HAVE_LIBCSV
lib_libinternal_la_SOURCES += lib/table/read/split.c
check_PROGRAMS += tests/table/test_table
else
lib_libinternal_la_SOURCES += lib/table/read/split_missing.c
endif

check_PROGRAMS += tests/table/test_output
check_PROGRAMS += tests/table/test_columns
