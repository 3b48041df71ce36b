bin_PROGRAMS += examples/sskin-steer
examples_sskin_steer_SOURCES = examples/programs/steer/main.c
examples_sskin_steer_LDADD = $(PROGRAM_LIBS)
