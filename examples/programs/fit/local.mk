bin_PROGRAMS += examples/sskin-fit
examples_sskin_fit_SOURCES = examples/programs/fit/main.c
examples_sskin_fit_LDADD = $(PROGRAM_LIBS)
