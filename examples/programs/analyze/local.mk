bin_PROGRAMS += examples/sskin-analyze
examples_sskin_analyze_SOURCES = examples/programs/analyze/main.c examples/programs/analyze/analyze.h \
  examples/programs/analyze/figure.c
examples_sskin_analyze_LDADD = $(PROGRAM_LIBS)
