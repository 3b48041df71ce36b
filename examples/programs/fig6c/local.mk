bin_PROGRAMS += examples/sskin-fig6c
examples_sskin_fig6c_SOURCES = examples/programs/fig6c/main.c
examples_sskin_fig6c_LDADD = $(PROGRAM_LIBS)
