pkginclude_HEADERS += include/sskin/gait.h

# Freestanding: these same files are compiled for the robot.
ROBOT_FILES = \
  lib/gait/light.c lib/gait/light.h \
  lib/gait/sequencer.c lib/gait/sequencer.h \
  lib/gait/step.h lib/gait/table.h

lib_libinternal_la_SOURCES += $(ROBOT_FILES) \
  lib/gait/file.c lib/gait/gait.c lib/gait/gait.h lib/gait/handle.h lib/gait/named.c \
  lib/gait/play.c lib/gait/timing.c

include examples/firmware/local.mk

check_PROGRAMS += tests/gait/test_gait tests/gait/test_sequencer tests/gait/test_firmware
EXTRA_DIST += tests/gait/long_gait.h tests/gait/stand-in/Servo/Servo.h

if HAVE_SIMAVR
tests_gait_test_firmware_SOURCES = \
  tests/gait/test_firmware.c tests/gait/simulator.c tests/gait/simulator.h
tests_gait_test_firmware_LDADD = $(SUITE_LIBS) -lsimavr
EXTRA_tests_gait_test_firmware_DEPENDENCIES = tests/gait/default.hex tests/gait/rewired.hex \
  tests/gait/winner.hex
else
tests_gait_test_firmware_SOURCES = tests/gait/no_simulator.c
endif

tests/gait/default.hex: $(FIRMWARE_FILES) $(ROBOT_FILES) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(MAKE_FIRMWARE) HEX=$@
tests/gait/rewired.hex: $(FIRMWARE_FILES) $(ROBOT_FILES) tests/gait/long_gait.h Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(MAKE_FIRMWARE) HEX=$@ GAIT=$(srcdir)/tests/gait/long_gait.h \
	  SERVO1=D5 SERVO2=A2 SENSOR1=A0 SENSOR2=A7 SEED=7
tests/gait/winner.hex: $(FIRMWARE_FILES) $(ROBOT_FILES) examples/sskin-design$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && examples/sskin-design --optimize --measure temperature \
	  --direction least --budget 60 --trials 16 --duration 4 --header $(@D)/winner.h >/dev/null
	$(AM_V_at)$(MAKE_FIRMWARE) HEX=$@ GAIT=$(@D)/winner.h SEED=7
CLEANFILES += tests/gait/winner.h tests/gait/winner.hex tests/gait/winner.elf
CLEANFILES += tests/gait/default.hex tests/gait/default.elf \
  tests/gait/rewired.hex tests/gait/rewired.elf

# Debian has no Servo library, so this builds the sketch on a stand-in, and then simulates it.
check-arduino: SskinGait.zip tests/gait/test_firmware$(EXEEXT)
	$(call build_sketch,arduino/test,$(srcdir)/tests/gait/stand-in)
	SSKIN_SKETCH=arduino/test/Phototaxis.ino.hex tests/gait/test_firmware$(EXEEXT)
.PHONY: check-arduino
