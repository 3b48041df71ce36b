pkginclude_HEADERS += include/sskin/text.h
lib_libinternal_la_SOURCES += \
  lib/text/csv_text.c lib/text/csv_text.h \
  lib/text/outfile.c lib/text/outfile.h
