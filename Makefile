# Each file in mk/ holds one job. Everything that is built lands in build/.

VERSION := 0.1.0
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
LIB_SOURCES := $(wildcard lib/*/*.c lib/*/*/*.c)

.DELETE_ON_ERROR:
.PHONY: all clean

all:

clean:
	rm -rf build

include mk/packages.mk
include $(filter-out mk/packages.mk,$(sort $(wildcard mk/*.mk)))
