bin_PROGRAMS += examples/sskin-segment
examples_sskin_segment_SOURCES = \
  examples/programs/segment/draw.c examples/programs/segment/draw.h examples/programs/segment/main.c
examples_sskin_segment_LDADD = $(PROGRAM_LIBS)
GNUPLOT_FILES += examples/programs/segment/panel.gp
