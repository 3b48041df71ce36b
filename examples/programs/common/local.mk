noinst_LTLIBRARIES += examples/libcommon.la
examples_libcommon_la_SOURCES = \
  examples/programs/common/arena_input.c \
  examples/programs/common/arena_input.h \
  examples/programs/common/cli.c \
  examples/programs/common/cli.h \
  examples/programs/common/figure.c \
  examples/programs/common/figure.h \
  examples/programs/common/gnuplot.c \
  examples/programs/common/help.c \
  examples/programs/common/layout.c \
  examples/programs/common/options.c \
  examples/programs/common/options.h \
  examples/programs/common/plot.h \
  examples/programs/common/sources.c \
  examples/programs/common/sources.h \
  examples/programs/common/table.c \
  examples/programs/common/table.h \
  examples/programs/common/take_input.c \
  examples/programs/common/take_input.h
PROGRAM_LIBS = examples/libcommon.la lib/libsskin.la

GNUPLOT_FILES = examples/programs/common/panels.txt lib/python/sskin/panels.txt
nodist_examples_libcommon_la_SOURCES = examples/plot_scripts.c
examples/plot_scripts.c: examples/programs/common/scripts.awk $(GNUPLOT_FILES) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && LC_ALL=C $(AWK) -f $(filter-out Makefile,$^) >$@
EXTRA_DIST += examples/programs/common/scripts.awk $(GNUPLOT_FILES)
CLEANFILES += examples/plot_scripts.c
