noinst_PROGRAMS += examples/predict
examples_predict_LDADD = lib/libsskin.la
EXTRA_DIST += examples/predict.py examples/sweep.py
