# Each module lists its own sources, programs and suites in the fragment beside it.
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -include config.h -I$(srcdir)/include -I$(srcdir)/lib \
  -I$(srcdir)/examples/programs -I$(srcdir)/tests $(CHECK_CFLAGS)
AM_CFLAGS = $(SSKIN_CFLAGS)
AM_CXXFLAGS = -std=c++17 -fvisibility=hidden -fno-exceptions -Wall -Wextra \
  $(filter -Werror,$(SSKIN_CFLAGS))

pkgincludedir = $(includedir)/sskin
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = sskin.pc

# Written by make, since only make knows the final folders.
cmakedir = $(libdir)/cmake/sskin
cmake_DATA = sskin-config.cmake sskin-config-version.cmake
$(cmake_DATA): %: m4/%.in Makefile
	$(AM_V_GEN)sed -e 's|[@]includedir@|$(includedir)|' -e 's|[@]cmakedir@|$(cmakedir)|' \
	  -e 's|[@]SHARED_SUFFIX@|$(SHARED_SUFFIX)|' -e 's|[@]VERSION@|$(VERSION)|' $< >$@

pkginclude_HEADERS =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
CLEANFILES = $(cmake_DATA)
EXTRA_DIST = README.md CITATION.cff MANIFEST.in pyproject.toml setup.py quickstart doc \
  lib/libsskin.abi lib/libsskin.map lib/python m4/install-packages \
  m4/build-wheel m4/sskin-config.cmake.in m4/sskin-config-version.cmake.in \
  $(wildcard $(srcdir)/tests/bench/*.py) tests/bench/environment.yml tests/bench/build-release \
  tests/data tests/fuzz tests/install tests/python tests/release tests/validate

# The suites link the internal library, where hidden symbols are in reach.
noinst_LTLIBRARIES = lib/libinternal.la
lib_libinternal_la_SOURCES =
# For lib/core/charconv.cpp; clang takes this name for its own C++ library too. Linked as C++,
# libtool would not pass it on to the C programs.
lib_libinternal_la_LIBADD = $(SSKIN_LIBS) -lstdc++
lib_libinternal_la_LINK = $(LINK)

lib_LTLIBRARIES = lib/libsskin.la
lib_libsskin_la_SOURCES =
lib_libsskin_la_LIBADD = lib/libinternal.la
lib_libsskin_la_LDFLAGS = -version-info 3:0:2 -no-undefined
if HAVE_VERSION_SCRIPT
lib_libsskin_la_LDFLAGS += -Wl,--version-script=$(srcdir)/lib/libsskin.map
endif
EXTRA_lib_libsskin_la_DEPENDENCIES = lib/libsskin.map

check_LTLIBRARIES = tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/suite.c tests/support/suite.h
SUITE_LIBS = tests/libsupport.la lib/libinternal.la $(CHECK_LIBS)
# For each program that names no libraries of its own.
LDADD = $(SUITE_LIBS)

include lib/core/local.mk
include lib/table/local.mk
include lib/numeric/local.mk
include lib/model/local.mk
include lib/fit/local.mk
include lib/gait/local.mk
include lib/take/local.mk
include lib/io/local.mk
include lib/analysis/local.mk
include lib/trial/local.mk
include lib/measure/local.mk
include lib/arena/local.mk
include lib/study/local.mk
include lib/segment/local.mk
include lib/steer/local.mk

include examples/local.mk
include examples/programs/common/local.mk
include examples/programs/fig6c/local.mk
include examples/programs/fig6d/local.mk
include examples/programs/gait/local.mk
include examples/programs/fit/local.mk
include examples/programs/analyze/local.mk
include examples/programs/arena/local.mk
include examples/programs/calibrate/local.mk
include examples/programs/design/local.mk
include examples/programs/segment/local.mk
include examples/programs/steer/local.mk

if BUILD_MAN_PAGES
man1_MANS = $(bin_PROGRAMS:=.1)
CLEANFILES += $(man1_MANS)
$(man1_MANS): %.1: %
	$(AM_V_GEN)help2man --no-info --libtool --name="$$(./$* --help | sed -n '2s/\.$$//p')" -o $@ ./$*
endif

check_PROGRAMS += tests/api/test_threads

TESTS = $(check_PROGRAMS)
AM_TESTS_ENVIRONMENT = export SSKIN_TEST_DATA='$(abs_srcdir)/tests/data';

if !HAVE_CHECK
tests/support/suite.lo:
	@echo "The tests need Check (Debian: check); install it and configure again." >&2; exit 1
endif

# Runs Python on the package and the programs of this build.
PROGRAMS_BUILD = $(abs_builddir)
IN_BUILD = PYTHONDONTWRITEBYTECODE=1 PYTHONPATH='$(abs_srcdir)/lib/python' \
  SSKIN_LIBRARY='$(abs_builddir)/lib/.libs/libsskin$(SHARED_SUFFIX)' SSKIN_BUILD='$(PROGRAMS_BUILD)'

check-python: all
	$(IN_BUILD) $(PYTHON) -m pytest -q -p no:cacheprovider $(srcdir)/tests/python $(PYTEST_FLAGS)

if HAVE_PYTHON
check-local: check-python
else
check-local:
	@echo "SKIP: the Python tests, which need NumPy, SciPy and pytest"
endif

# ONLY=model runs tests/bench/bench_model.py, or tests/validate/validate_model.py, alone.
# PEERS is a Python with the packages of tests/bench/environment.yml.
PEERS = bench-env/bin/python
bench-env/bin/python:
	micromamba create -y -p ./bench-env -f $(srcdir)/tests/bench/environment.yml

# RELEASE is the last release, built from git in RELEASE/build.
RELEASE = release-1.1
release-1.1:
	$(srcdir)/tests/bench/build-release $@

bench: all $(PEERS) $(RELEASE)
	$(IN_BUILD) SSKIN_RELEASE='$(abspath $(RELEASE))' OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 \
	  NUMBA_NUM_THREADS=1 POLARS_MAX_THREADS=1 $(PEERS) $(srcdir)/tests/bench/run.py $(ONLY)

validate: all
	@status=0; for script in $(srcdir)/tests/validate/validate_$(or $(ONLY),*).py; do \
	  $(IN_BUILD) $(PYTHON) "$$script" || status=1; \
	done; exit $$status

reference: all
	$(IN_BUILD) $(PYTHON) $(srcdir)/doc/generate.py

gallery: all
	$(IN_BUILD) $(PYTHON) $(srcdir)/doc/gallery.py

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

.PHONY: bench check-python gallery reference validate
