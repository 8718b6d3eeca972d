# The README's commands on a system that has nothing yet; see docs/install.md. It needs root.

RELEASE ?= trixie
HOST_ARCH ?= amd64
HOST_GOALS ?= run test

.PHONY: test-host

test-host:
	@sh mk/host.sh $(RELEASE) $(HOST_ARCH) $(HOST_GOALS)
