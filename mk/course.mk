# The course as a static web site.

# A lab's page is NAME.html at its default word size, and NAME-64.html at the other.
COURSE_PAGES := $(shell awk '/^[a-z]/ { print $$1; if ($$3 ~ /,64/) print $$1 "-64" }' labs/course.txt)
COURSE_FILES := $(COURSE_PAGES:%=build/course/%.html)

.PHONY: course
course: build/course/index.html

build/course/index.html: tools/output/index.awk labs/course.txt $(COURSE_FILES)
	@echo "  INDEX $@"
	@awk -f $< labs/course.txt > $@

# Some labs crash on purpose. Only a time-out or framewalk's own failure is an error.
build/course/%.html: build/framewalk build/kernel-i386.elf build/kernel-x86_64.elf \
		build/page-32.wasm.gz build/page-64.wasm.gz $(wildcard labs/*)
	@echo "  PAGE  $@"
	@mkdir -p $(@D)
	@build/framewalk run $(patsubst %-64,% -m64,$*) --html $@ --svg $(@:.html=.svg) > /dev/null; \
		status=$$?; test $$status -ne 124 && test $$status -ne 125 && test -s $@
