pkginclude_HEADERS += include/sskin/calibrate.h
pkginclude_HEADERS += include/sskin/design.h
