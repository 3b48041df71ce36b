# The short examples, which tests/python/test_examples.py runs.
noinst_PROGRAMS += examples/arena examples/piston examples/predict examples/recording \
  examples/sample
examples_arena_LDADD = lib/libsskin.la
examples_piston_LDADD = lib/libsskin.la
examples_predict_LDADD = lib/libsskin.la
examples_recording_LDADD = lib/libsskin.la
examples_sample_LDADD = lib/libsskin.la -lm
EXTRA_DIST += $(wildcard $(srcdir)/examples/*.py)
