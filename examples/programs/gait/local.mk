bin_PROGRAMS += examples/sskin-gait
examples_sskin_gait_SOURCES = \
  examples/programs/gait/main.c \
  examples/programs/gait/plot_steps.c \
  examples/programs/gait/steps.h
examples_sskin_gait_LDADD = $(PROGRAM_LIBS)
