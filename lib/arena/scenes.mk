pkginclude_HEADERS += include/sskin/scenes.h
