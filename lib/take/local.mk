pkginclude_HEADERS += include/sskin/take.h

lib_libinternal_la_SOURCES += lib/take/take.c lib/take/take.h

check_PROGRAMS += tests/take/test_take
