bin_PROGRAMS += examples/sskin-calibrate
examples_sskin_calibrate_SOURCES = examples/programs/calibrate/main.c
examples_sskin_calibrate_LDADD = $(PROGRAM_LIBS)
