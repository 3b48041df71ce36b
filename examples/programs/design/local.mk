bin_PROGRAMS += examples/sskin-design
examples_sskin_design_SOURCES = examples/programs/design/main.c
examples_sskin_design_LDADD = $(PROGRAM_LIBS)
