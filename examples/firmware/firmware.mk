# Builds the firmware in the current folder, with GNU make, gcc-avr and avr-libc:
#
#   make -f PREFIX/share/sskin/firmware/firmware.mk [GAIT=name|file] [HEX=firmware.hex]
#        [SERVO1=D10] [SERVO2=D11] [SENSOR1=A5] [SENSOR2=A1] [SEED=n]
#
# It always compiles, so the file can never hold the settings of an earlier call.
here := $(dir $(lastword $(MAKEFILE_LIST)))

HEX = firmware.hex
AVR_CC = avr-gcc
AVR_OBJCOPY = avr-objcopy

# The folder that holds gait/, and the program that turns a name or a table into a header.
LIBRARY = $(here)
SSKIN_GAIT = $(firstword $(wildcard $(here)../../../bin/sskin-gait) sskin-gait)

elf = $(basename $(HEX)).elf
made_header = $(if $(filter %.h,$(GAIT)),,$(if $(GAIT),$(HEX).gait.h))
sources = $(addprefix $(here),board.c main.c seed.c) $(addprefix $(LIBRARY)/gait/,light.c sequencer.c)

# GNU C, since the sequencer reads through __flash pointers.
flags = -mmcu=atmega328p -DF_CPU=8000000UL -std=gnu11 -Os -Wall -Wextra -I$(LIBRARY) $(AVR_FLAGS)
flags += $(if $(GAIT),-include '$(or $(made_header),$(GAIT))' -DGAIT=SSKIN_GAIT_CUSTOM)
flags += $(foreach name,SERVO1 SERVO2 SENSOR1 SENSOR2 SEED,$(if $($(name)),-D$(name)='$($(name))'))

firmware:
	@$(if $(made_header),$(SSKIN_GAIT) --header '$(made_header)' -- '$(GAIT)' >/dev/null)
	@$(if $(made_header),trap "rm -f '$(made_header)'" EXIT;) $(AVR_CC) $(flags) -o '$(elf)' $(sources)
	@$(AVR_OBJCOPY) -O ihex -j .text -j .data '$(elf)' '$(HEX)'
	@echo 'Wrote $(HEX)'

.PHONY: firmware
