bin_PROGRAMS += examples/sskin-fig6d
examples_sskin_fig6d_SOURCES = examples/programs/fig6d/main.c
examples_sskin_fig6d_LDADD = $(PROGRAM_LIBS)
