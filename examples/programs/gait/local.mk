bin_PROGRAMS += examples/sskin-gait
examples_sskin_gait_SOURCES = examples/programs/gait/main.c
examples_sskin_gait_LDADD = $(PROGRAM_LIBS)
