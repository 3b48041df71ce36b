lib_libinternal_la_SOURCES += \
  lib/numeric/moments.c
