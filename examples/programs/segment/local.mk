bin_PROGRAMS += examples/sskin-segment
examples_sskin_segment_SOURCES = \
  examples/programs/segment/draw.c \
  examples/programs/segment/main.c \
  examples/programs/segment/robots.c \
  examples/programs/segment/study.h
examples_sskin_segment_LDADD = $(PROGRAM_LIBS)
