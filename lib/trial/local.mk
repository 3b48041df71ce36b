pkginclude_HEADERS += include/sskin/trial.h
