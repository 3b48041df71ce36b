FIRMWARE_FILES = \
  examples/firmware/board.c examples/firmware/board.h \
  examples/firmware/firmware.mk \
  examples/firmware/main.c \
  examples/firmware/seed.c examples/firmware/seed.h \
  examples/firmware/settings.h
ARDUINO_FILES = \
  examples/firmware/arduino/Phototaxis/Phototaxis.ino \
  examples/firmware/arduino/SskinGait.h \
  examples/firmware/arduino/library.properties.in
EXTRA_DIST += $(ARDUINO_FILES)

# Installed, so that a gait becomes a .hex file without the source tree.
firmwaredir = $(pkgdatadir)/firmware
firmware_gaitdir = $(firmwaredir)/gait
dist_firmware_DATA = $(FIRMWARE_FILES)
firmware_gait_DATA = $(ROBOT_FILES)

# The settings on make's command line, such as GAIT=diamond, pass on to firmware.mk.
MAKE_FIRMWARE = $(MAKE) -s -f $(srcdir)/examples/firmware/firmware.mk LIBRARY=$(srcdir)/lib \
  SSKIN_GAIT=examples/sskin-gait AVR_CC='$(AVR_CC)' AVR_OBJCOPY='$(AVR_OBJCOPY)' \
  AVR_FLAGS='$(filter -Werror,$(SSKIN_CFLAGS))'

if HAVE_AVR
firmware: examples/sskin-gait$(EXEEXT)
	$(AM_V_at)$(MAKE_FIRMWARE)
else
firmware:
	@echo "The firmware needs gcc-avr and avr-libc; install them and configure again." >&2; exit 1
endif

arduino-library: SskinGait.zip
SskinGait.zip: $(ROBOT_FILES) $(FIRMWARE_FILES) $(ARDUINO_FILES) Makefile
	$(AM_V_GEN)rm -rf arduino/libraries $@
	$(AM_V_at)to=arduino/libraries/SskinGait from=$(srcdir)/examples/firmware && \
	  $(MKDIR_P) $$to/src/gait $$to/examples/Phototaxis && \
	  $(INSTALL_DATA) $(addprefix $(srcdir)/,$(ROBOT_FILES)) $$to/src/gait && \
	  $(INSTALL_DATA) $$from/seed.[ch] $$from/arduino/SskinGait.h $$to/src && \
	  $(INSTALL_DATA) $$from/arduino/Phototaxis/Phototaxis.ino $$to/examples/Phototaxis && \
	  $(INSTALL_DATA) $(srcdir)/COPYING $$to && \
	  sed 's/[@]VERSION@/$(VERSION)/' $$from/arduino/library.properties.in >$$to/library.properties
	$(AM_V_at)cd arduino/libraries && zip -qr ../../$@ SskinGait

# $(call build_sketch,FOLDER,FOLDER-THAT-HOLDS-SERVO), with Debian's Arduino packages.
# Their core uses DECIMAL_DIG, which the <float.h> of Debian 12's avr-gcc does not give to C++.
build_sketch = $(MKDIR_P) $(1) && arduino-builder -fqbn arduino:avr:pro:cpu=8MHzatmega328 \
  -hardware /usr/share/arduino/hardware -hardware /usr/share/arduino-builder -tools /usr/bin \
  -prefs compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__ \
  -libraries arduino/libraries -libraries $(2) -build-path "$$PWD/$(1)" \
  arduino/libraries/SskinGait/examples/Phototaxis/Phototaxis.ino

SKETCHBOOK = $(HOME)/Arduino
arduino-sketch: SskinGait.zip
	$(call build_sketch,arduino/sketch,'$(SKETCHBOOK)/libraries')

CLEANFILES += firmware.hex firmware.elf SskinGait.zip
clean-local: clean-arduino
clean-arduino:
	rm -rf arduino/libraries arduino/sketch arduino/test

.PHONY: arduino-library arduino-sketch clean-arduino firmware
