# SSKIN_MISSING(WHAT, DEBIAN-PACKAGE, CONDA-PACKAGE, HOMEBREW-PACKAGE): stops, with the way out.
AC_DEFUN([SSKIN_MISSING], [AC_MSG_ERROR([$1 was not found. To get it:
  Debian, Ubuntu  sudo apt-get install $2
  conda           conda install -c conda-forge c-compiler cxx-compiler $3
  Homebrew        brew install $4, and add its folders to CPPFLAGS and LDFLAGS])])

# SSKIN_OPTIONAL(NAME, VARIABLE, HEADERS, LIBRARY, FUNCTION, DEBIAN-PACKAGE, IF-MISSING)
# Adds --with-NAME. Defines HAVE_VARIABLE as 0 or 1, also for Automake, and sets with_NAME.
# Any one of HEADERS will do.
AC_DEFUN([SSKIN_OPTIONAL], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1], [use $1 @<:@default: if found@:>@])],
    [], [with_$1=auto])
  sskin_found=0
  AS_IF([test "$with_$1" != no],
    [AC_CHECK_HEADERS([$3], [AC_CHECK_LIB([$4], [$5], [sskin_found=1])
      break])])
  AS_IF([test $sskin_found = 1], [with_$1=yes SSKIN_LIBS="-l$4 $SSKIN_LIBS"],
    [test "$with_$1" = yes], [$7],
    [with_$1="no (needs $1; Debian: $6)"])
  AC_DEFINE_UNQUOTED([HAVE_$2], [$sskin_found], [1 if $1 is used, otherwise 0.])
  AM_CONDITIONAL([HAVE_$2], [test $sskin_found = 1])
])

# SSKIN_NO_LIBCSV: stops. conda-forge has no libcsv, so the way out is another.
AC_DEFUN([SSKIN_NO_LIBCSV], [AC_MSG_ERROR([libcsv, which reads files, was not found. To get it:
  Debian, Ubuntu  sudo apt-get install libcsv-dev
  Homebrew        brew install libcsv, and add its folders to CPPFLAGS and LDFLAGS
  conda           conda-forge lacks it. Unpack its source (github.com/rgamble/libcsv), and run
                  ./configure --prefix="\$CONDA_PREFIX" && make install
Or install the wheel of sskin, which has it inside. To go without reading files, give configure
--without-libcsv, or run: SSKIN_CONFIGURE=--without-libcsv pip install .])])

# SSKIN_CHARCONV: stops unless C++17 converts doubles to and from text.
AC_DEFUN([SSKIN_CHARCONV], [
  AC_MSG_CHECKING([whether $CXX has to_chars and from_chars for double])
  AC_LANG_PUSH([C++])
  sskin_user_cxxflags=$CXXFLAGS
  CXXFLAGS="-std=c++17 $CXXFLAGS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[@%:@include <charconv>]], [[char text[32]; double value = 0;
      std::from_chars(text, std::to_chars(text, text + 32, 0.5).ptr, value);]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     SSKIN_MISSING([A C++ compiler such as g++ 11 or later (set CXX to it)], [g++], [], [gcc])])
  CXXFLAGS=$sskin_user_cxxflags
  AC_LANG_POP([C++])
])

# SSKIN_SHARED_LIBRARY: sets SHARED_SUFFIX, and HAVE_VERSION_SCRIPT if the linker takes one.
AC_DEFUN([SSKIN_SHARED_LIBRARY], [
  module=no
  eval "SHARED_SUFFIX=$shrext_cmds"
  AC_SUBST([SHARED_SUFFIX])

  AC_MSG_CHECKING([whether the linker takes a version script])
  sskin_user_ldflags=$LDFLAGS
  echo 'NODE { global: *; };' >conftest.map
  LDFLAGS="$LDFLAGS -Wl,--version-script=conftest.map"
  AC_LINK_IFELSE([AC_LANG_PROGRAM], [sskin_version_script=yes], [sskin_version_script=no])
  LDFLAGS=$sskin_user_ldflags
  rm -f conftest.map
  AC_MSG_RESULT([$sskin_version_script])
  AM_CONDITIONAL([HAVE_VERSION_SCRIPT], [test $sskin_version_script = yes])
])

# SSKIN_CFLAG(FLAG): adds FLAG to SSKIN_CFLAGS if the compiler takes it.
AC_DEFUN([SSKIN_CFLAG], [
  AC_MSG_CHECKING([whether $CC takes $1])
  sskin_user_cflags=$CFLAGS
  CFLAGS="$CFLAGS -Werror $1"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int unused;])],
    [AC_MSG_RESULT([yes]); SSKIN_CFLAGS="$SSKIN_CFLAGS $1"], [AC_MSG_RESULT([no])])
  CFLAGS=$sskin_user_cflags
])
