# The framewalk command, and the targets that only call it.

SIZED_SOURCES := tools/output/explain.c tools/output/load.c tools/output/withhold.c \
	tools/output/intake.c tools/beside/survey.c tools/beside/side.c tools/grade/judge.c \
	$(LIB_SOURCES)
SERVER_SOURCES := $(wildcard tools/serve/*.c)
TOOL_SOURCES := $(filter-out $(SIZED_SOURCES) $(SERVER_SOURCES),\
	$(wildcard tools/*.c tools/*/*.c tools/*/*/*.c)) \
	lib/base/escape.c lib/base/json.c lib/base/text.c lib/format/options.c lib/record/findings.c \
	lib/base/columns.c lib/views/svg/pen.c
TOOL_OBJECTS := $(TOOL_SOURCES:%.c=build/host/%.o) build/host-32.o build/host-64.o
TOOL_MODULES := gio-2.0 libdw libelf zlib

# The shell runs pkg-config inside each recipe, when its packages are sure to be there. Warnings
# are for this project's code, so the libraries' headers count as the system's.
# _GNU_SOURCE stays off: with it, <signal.h> declares a REG_R8 of its own. A char is signed in
# the kernel and the page, so it must be here too, whatever the processor.
TOOL_CFLAGS := -std=gnu11 -O2 -g -I. -DVERSION='"$(VERSION)"' $(WARNINGS) \
	-DX86_PREFIX='"$(X86_PREFIX)"' -fsigned-char \
	$$(pkg-config --cflags-only-I $(TOOL_MODULES) | sed 's/-I/-isystem /g')
TOOL_LIBRARIES := -Wl,--as-needed $$(pkg-config --libs $(TOOL_MODULES)) -lZydis -liberty -lm

CORE_LABS = $(shell awk '!/^\043/ && $$2 == "core" { print $$1 }' labs/course.txt)

.PHONY: run step

all: build/framewalk

run: build/framewalk kernels
	@FRAMEWALK_KERNEL_OPTIONS=explain=kernel build/framewalk run $(CORE_LABS)

step: build/framewalk kernels
	@build/framewalk step

build/framewalk: $(TOOL_OBJECTS) | build/labs
	@echo "  LINK  $@"
	@$(CC) $(LDFLAGS) -o $@ $^ $(TOOL_LIBRARIES)

# A program for the machine to run while the compiler is at work.
REHEARSALS := build/rehearsal-32.elf build/rehearsal-64.elf
INSTALLED_DATA += $(REHEARSALS)
build/framewalk: | $(REHEARSALS)
build/rehearsal-%.elf: boot/rehearsal.c
	@mkdir -p $(@D)
	@$(KERNEL_CC) -m$* $(WARNINGS) -fno-pie -no-pie -s -o $@ $<

# The command looks for the kernels and the labs beside itself.
build/labs:
	@mkdir -p $(@D)
	@ln -sfn ../labs $@

# One sentence, in place of the pages of errors that an old library would cause.
build/libraries-checked:
	@echo '_Static_assert(ZYDIS_VERSION >> 48 >= 4, "");' | \
		$(CC) $(CFLAGS) -include Zydis/Zydis.h -fsyntax-only -x c - 2>/dev/null || \
		{ echo "framewalk needs Zydis 4 or later, with its headers (libzydis-dev)" >&2; exit 1; }
	@pkg-config --atleast-version 2.74 gio-2.0 || \
		{ echo "framewalk needs GLib 2.74 or later, with its headers (libglib2.0-dev)" >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

build/host/%.o: %.c Makefile | build/libraries-checked
	@echo "  CC    $@"
	@mkdir -p $(@D)
	@$(CC) $(TOOL_CFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# lib/ goes into the command once for each word size. Each build is one object that hides all its
# names but five, so the two do not clash.
define sized_rules
build/host-$1/%.o: %.c Makefile
	@echo "  CC    $$@"
	@mkdir -p $$(@D)
	@$$(CC) $$(TOOL_CFLAGS) $$(CFLAGS) -DWORD_BITS=$1 -fno-strict-aliasing -MMD -MP -c -o $$@ $$<

build/host-$1.o: $$(SIZED_SOURCES:%.c=build/host-$1/%.o)
	@$$(CC) -r -nostdlib -o $$@ $$^
	@objcopy $(patsubst %,--keep-global-symbol=%_$1,explain load_pieces survey describe judge) $$@

-include $$(SIZED_SOURCES:%.c=build/host-$1/%.d)
endef
$(foreach bits,32 64,$(eval $(call sized_rules,$(bits))))

-include $(TOOL_OBJECTS:.o=.d)
