AC_PREREQ([2.69])
AC_INIT([libsskin], [1.2.0], [], [sskin])
AC_CONFIG_SRCDIR([include/sskin/sskin.h])
AC_CONFIG_AUX_DIR([m4/helpers])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
LT_INIT([disable-static])
SSKIN_SHARED_LIBRARY
SSKIN_CHARCONV

# Never -ffast-math: it changes the arithmetic of the whole host process.
SSKIN_CFLAGS="-std=c11 -pthread -fvisibility=hidden"
m4_foreach_w([flag], [-ftree-vectorize -fvect-cost-model=dynamic -fno-math-errno
  -fno-trapping-math -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes
  -Wmissing-prototypes -Wvla -Wno-missing-field-initializers],
  [SSKIN_CFLAG(flag)])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [SSKIN_CFLAGS="$SSKIN_CFLAGS -Werror"])
AC_SUBST([SSKIN_CFLAGS])

# GSL's own link flags would add gslcblas, which would then win over OpenBLAS.
AC_SEARCH_LIBS([cos], [m])
AC_CHECK_LIB([openblas], [cblas_dgemm], [:],
  [SSKIN_MISSING([OpenBLAS], [libopenblas-dev], [openblas], [openblas])])
# gsl_stats_median, of GSL 2.5, is the newest function that we call.
AC_CHECK_LIB([gsl], [gsl_stats_median], [:],
  [SSKIN_MISSING([GSL 2.5 or later], [libgsl-dev], [gsl], [gsl])], [-lopenblas])
SSKIN_LIBS="-lgsl -lopenblas -pthread"
SSKIN_OPTIONAL([libcsv], [LIBCSV], [csv.h], [csv], [csv_parse], [libcsv-dev], [SSKIN_NO_LIBCSV])
AS_IF([test "$with_libcsv" = yes], [AC_CHECK_LIB([z], [gzread], [SSKIN_LIBS="-lz $SSKIN_LIBS"],
  [SSKIN_MISSING([zlib, which reading files needs,], [zlib1g-dev], [zlib], [zlib])])])
SSKIN_OPTIONAL([libsvm], [LIBSVM], [libsvm/svm.h svm.h], [svm], [svm_train], [libsvm-dev],
  [SSKIN_MISSING([libsvm], [libsvm-dev], [libsvm], [libsvm])])
AC_SUBST([SSKIN_LIBS])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check="no (needs check)"])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_ARG_VAR([PYTHON], [Python with NumPy, SciPy and pytest for the tests, or "no"])
AC_CACHE_CHECK([for a Python with NumPy, SciPy and pytest], [ac_cv_path_PYTHON],
  [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
    [AS_IF(["$ac_path_PYTHON" -c 'import numpy, scipy, pytest' 2>/dev/null],
      [ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:])],
    [ac_cv_path_PYTHON=no])])
PYTHON=$ac_cv_path_PYTHON
AM_CONDITIONAL([HAVE_PYTHON], [test "$PYTHON" != no])

AC_CHECK_PROG([have_help2man], [help2man], [yes], [no (needs help2man)])
AM_CONDITIONAL([BUILD_MAN_PAGES], [test "$have_help2man" = yes && test "$cross_compiling" = no])

SSKIN_FIRMWARE

AC_CONFIG_FILES([Makefile sskin.pc])
AC_OUTPUT

AC_MSG_NOTICE([libsskin $PACKAGE_VERSION will have:
  model, gait, analysis  yes
  arena                  yes
  files                  $with_libcsv
  classifier             $with_libsvm
  firmware               $have_firmware
  man pages              $have_help2man
  C tests                $have_check
  Python tests           $PYTHON])
