pkginclude_HEADERS += include/sskin/text.h

lib_libinternal_la_SOURCES += \
  lib/text/csv_text.c lib/text/csv_text.h \
  lib/text/labels.c lib/text/labels.h \
  lib/text/outputs.c lib/text/outputs.h \
  lib/text/paths.c lib/text/paths.h

check_PROGRAMS += tests/text/test_text
tests_text_test_text_LDADD = $(SUITE_LIBS)
