# The two kernels, from one source. Only boot/ARCH.S and kernel/*/ARCH/ differ.

# On any other processor, Debian's cross toolchain builds and reads x86 code.
X86_PREFIX := $(if $(filter x86_64,$(shell uname -m)),,x86_64-linux-gnu-)

KERNEL_CC ?= $(X86_PREFIX)gcc
KERNEL_ARCHES := i386 x86_64
KERNELS := $(KERNEL_ARCHES:%=build/kernel-%.elf)
KERNEL_SOURCES := boot/header.S $(filter-out lib/views/svg/% lib/views/page/%,$(LIB_SOURCES)) \
	$(wildcard kernel/*.c kernel/*/*.c kernel/*/*.S kernel/drivers/*/*.c kernel/process/*/*.c)

# With general registers only, the x87 and SSE registers always hold the program's values.
# Stack probes keep a large frame from jumping over the guard page.
KERNEL_FLAGS := -std=gnu11 -O2 -g -I. $(WARNINGS) -DVERSION='"$(VERSION)"' -ffreestanding \
	-fno-pie -fno-omit-frame-pointer -mgeneral-regs-only -fno-strict-aliasing \
	-fno-stack-protector -fstack-clash-protection -fcf-protection=none \
	-fno-asynchronous-unwind-tables
KERNEL_FLAGS_i386 := -m32 -march=i686
KERNEL_FLAGS_x86_64 := -m64 -mcmodel=kernel -mno-red-zone
KERNEL_LINK := -nostdlib -static -no-pie -T linker.ld \
	-Wl,--build-id=none,-z,max-page-size=4096,-z,noexecstack

# The code that runs at every step is optimised as one piece, so that the trap handler can take all
# of it in: under QEMU each call and return costs as much as dozens of other instructions.
RECORDER_SOURCES := lib/record/writing/recorder.c kernel/trace/stepping.c

FONT_FOLDER ?= /usr/share/consolefonts
KERNEL_FONTS := $(patsubst %,build/fonts/%-TerminusBoldVGA16.psf,Uni2 FullGreek)
FONT_FILES := $(KERNEL_FONTS:build/fonts/%=$(FONT_FOLDER)/%.gz)

.PHONY: kernels debug
all: kernels
kernels: $(KERNELS)

$(KERNEL_FONTS): build/fonts/%: $(FONT_FOLDER)/%.gz
	@mkdir -p $(@D)
	@gzip -dc $< > $@

$(filter-out $(wildcard $(FONT_FILES)),$(FONT_FILES)):
	$(error the font $@ is missing; install console-setup-linux, or set FONT_FOLDER)

# A kernel is linked twice: first to learn where its functions are, then with a table of them.
# The table is data, and data comes after the code, so no function moves.
define kernel_rules
RECORDER_OBJECTS_$1 := $$(RECORDER_SOURCES:%=build/$1/%.o)
KERNEL_OBJECTS_$1 := $$(patsubst %,build/$1/%.o,boot/$1.S $$(wildcard kernel/*/$1/*.[cS]) \
	$$(filter-out $$(RECORDER_SOURCES),$$(KERNEL_SOURCES))) build/$1/recorder.o

build/$1/%.o: % mk/kernel.mk
	@echo "  CC    $$@"
	@mkdir -p $$(@D)
	@$$(KERNEL_CC) $$(KERNEL_FLAGS) $$(KERNEL_FLAGS_$1) -MMD -MP -c $$< -o $$@

build/$1/kernel/intro.c.o: KERNEL_FLAGS += -O0 -fno-stack-clash-protection
build/$1/kernel/intro.c.o build/$1/kernel/checkup.c.o: Makefile # for VERSION
build/$1/kernel/drivers/fonts.S.o: $$(KERNEL_FONTS)

$$(RECORDER_OBJECTS_$1): KERNEL_FLAGS += -flto
build/$1/recorder.o: $$(RECORDER_OBJECTS_$1)
	@$$(KERNEL_CC) $$(KERNEL_FLAGS) $$(KERNEL_FLAGS_$1) -flto -r -nostdlib \
		-flinker-output=nolto-rel -flto-partition=one $$^ -o $$@

build/$1/nameless.elf: $$(KERNEL_OBJECTS_$1) linker.ld
	@$$(KERNEL_CC) $$(KERNEL_FLAGS_$1) $$(KERNEL_LINK) -Wl,--defsym=kernel_symbols=text_start \
		$$(filter %.o,$$^) -lgcc -o $$@

build/$1/symbols.c: build/$1/nameless.elf boot/symbols.awk
	@$$(X86_PREFIX)nm --numeric-sort $$< | awk -f boot/symbols.awk > $$@

build/kernel-$1.elf: $$(KERNEL_OBJECTS_$1) build/$1/build/$1/symbols.c.o linker.ld
	@echo "  LINK  $$@"
	@$$(KERNEL_CC) $$(KERNEL_FLAGS_$1) $$(KERNEL_LINK) $$(filter %.o,$$^) -lgcc -o $$@

-include $$(KERNEL_OBJECTS_$1:.o=.d) $$(RECORDER_OBJECTS_$1:.o=.d)
endef
$(foreach arch,$(KERNEL_ARCHES),$(eval $(call kernel_rules,$(arch))))

# GDB starts QEMU itself and talks to it through a pipe, so no port is open to anybody else. The
# serial log comes out on descriptor 3, beside GDB's own output. docs/kernel.md has the variables.
KERNEL ?= i386
DEBUG_QEMU = qemu-system-$(KERNEL) -nodefaults -display none -no-reboot -cpu max -m 512M \
	-chardev file,id=log,path=/dev/fd/3,append=on -serial chardev:log -S -gdb stdio \
	-kernel build/kernel-$(KERNEL).elf $(if $(ARCHIVE),-initrd "$(ARCHIVE)") -append "$(OPTIONS)"

# At the reset vector the kernel is not mapped yet, so GDB must read prologues from the file.
debug: build/kernel-$(KERNEL).elf
	@gdb -quiet $< -ex 'set trust-readonly-sections on' \
		-ex 'target remote | exec $(DEBUG_QEMU)' $(GDB_FLAGS) 3>&1
