bin_PROGRAMS += examples/sskin-segment
examples_sskin_segment_SOURCES = examples/programs/segment/main.c
examples_sskin_segment_LDADD = $(PROGRAM_LIBS)
