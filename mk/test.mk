# The tests: lib/ on the host under sanitizers, then the whole product in QEMU.

# Debian's own Python is the one that sees Debian's python3-* packages.
PYTHON ?= /usr/bin/python3
PYTEST_FLAGS ?= -n auto

UNIT_CFLAGS := -std=gnu11 -g -O1 -I. $(WARNINGS) -fsanitize=address,undefined \
	-fno-sanitize-recover=all -fno-omit-frame-pointer

# A unit test is built for 64 bits, and for 32 too if it reads real recordings or names WORD_BITS.
UNIT_SOURCES := $(wildcard tests/unit/test_*.c)
UNIT_TESTS := $(UNIT_SOURCES:tests/unit/%.c=build/unit-64/%) $(patsubst tests/unit/%.c,\
	build/unit-32/%,$(shell grep -lE 'recordings.h|WORD_BITS' $(UNIT_SOURCES)))

# Labs and programs whose recordings they get.
RECORDED := locals $(patsubst %,tests/programs/pictures/%.c,folds reaching straddling) \
	whacky swap recursion overflow canary dangling alloca nested optimized redzone \
	returns sections varargs $(patsubst %,tests/programs/oracle/%.c,callbacks dynamic shapes values)
recording_of = build/recordings/$1/$(basename $(notdir $2))
RECORDINGS := $(foreach bits,32 64,$(foreach each,$(RECORDED),$(call recording_of,$(bits),$(each))))

.PHONY: test test-unit test-browsers

test: all course test-unit
	$(PYTHON) -m pytest $(PYTEST_FLAGS) tests

test-browsers: course build/axe/node_modules/axe-core
	xvfb-run -a $(PYTHON) -m pytest $(PYTEST_FLAGS) tests/site_everywhere.py

# Debian has no accessibility checker.
build/axe/node_modules/axe-core:
	npm install --prefix build/axe --ignore-scripts --no-audit --no-fund axe-core@4.14.1

test-unit: $(UNIT_TESTS) $(RECORDINGS)
	@set -e; for test in $(UNIT_TESTS); do echo $$test; $$test; done

build/save-recording: build/host/tests/unit/save_recording.o \
		$(filter-out build/host-% build/host/tools/beside/%,$(TOOL_OBJECTS)) | build/labs
	@$(CC) $(LDFLAGS) -o $@ $^ $(TOOL_LIBRARIES)

define recording_rule
$(call recording_of,$1,$2): $(wildcard $2 labs/$2.*) build/save-recording $(KERNELS)
	@mkdir -p $$(@D)
	@CC=gcc FRAMEWALK_KERNEL_OPTIONS=pieces=0 build/save-recording run $2 -m$1 -w -lm --no-intro > $$@
endef

define unit_rules
build/unit-$1/test_%: build/unit-$1/tests/unit/test_%.o \
		$(patsubst %.c,build/unit-$1/%.o,$(LIB_SOURCES) tests/unit/recordings.c)
	@echo "  LINK  $$@"
	@$(CC) $(UNIT_CFLAGS) -o $$@ $$^ -lcmocka -lZydis -lm

build/unit-$1/%.o: %.c
	@echo "  CC    $$@"
	@mkdir -p $$(@D)
	@$(CC) $(UNIT_CFLAGS) -DWORD_BITS=$1 -MMD -MP -c -o $$@ $$<

.PRECIOUS: build/unit-$1/%.o
-include $(patsubst %.c,build/unit-$1/%.d,$(LIB_SOURCES) $(wildcard tests/unit/*.c))
endef

$(foreach bits,32 64,$(eval $(call unit_rules,$(bits)))\
	$(foreach each,$(RECORDED),$(eval $(call recording_rule,$(bits),$(each)))))

# The USB driver runs on the host too, against a model of the hardware.
USB_TEST_OBJECTS := $(patsubst %.c,build/unit-64/%.o,kernel/drivers/keymap.c \
	$(wildcard kernel/drivers/usb/*.c tests/unit/usb/*.c))
build/unit-64/test_usb: $(USB_TEST_OBJECTS)
-include $(USB_TEST_OBJECTS:.o=.d)
