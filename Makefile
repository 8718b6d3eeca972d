# Each file in mk/ holds one job. Everything that is built lands in build/.

VERSION := 0.3.0
WARNINGS := -Wall -Wextra -Werror -Wshadow -Wstrict-prototypes -Wmissing-prototypes
LIB_SOURCES := $(wildcard lib/*/*.c lib/*/*/*.c)

.DELETE_ON_ERROR:
.PHONY: all clean

all:

clean:
	rm -rf build

# The others use what these define.
FIRST_PARTS := mk/packages.mk mk/kernel.mk mk/tools.mk
include $(FIRST_PARTS) $(filter-out $(FIRST_PARTS),$(sort $(wildcard mk/*.mk)))
