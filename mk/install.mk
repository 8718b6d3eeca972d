# Installing, and the Debian package. The command finds its data beside its executable, so both go
# into one folder, and bin/ gets a link. The installed tree can be moved as a whole.

PREFIX ?= /usr/local

HOME_FOLDER = $(DESTDIR)$(PREFIX)/lib/framewalk
DOC_FOLDER = $(DESTDIR)$(PREFIX)/share/doc/framewalk
MAN_PAGE = $(DESTDIR)$(PREFIX)/share/man/man1/framewalk.1
COMMAND_LINK = $(DESTDIR)$(PREFIX)/bin/framewalk

# What the command reads at run time, apart from the labs.
INSTALLED_DATA += build/kernel-i386.elf build/kernel-x86_64.elf

# With the sources that its pages link to. The labs are installed already.
MANUAL = README.md CHANGELOG.md LICENSE docs examples \
	$(filter-out labs%,$(sort $(shell grep -ohP '\x28(\.\./)+\K[\w./-]+\.(c|S|ld|txt|py)\b' -r docs)))

.PHONY: install uninstall deb

install: all course
	install -D -m 755 -t "$(HOME_FOLDER)" build/framewalk build/framewalk-serve
	install -D -m 644 -t "$(HOME_FOLDER)" $(INSTALLED_DATA)
	install -D -m 644 -t "$(HOME_FOLDER)/labs" labs/*
	install -D -m 644 -t "$(HOME_FOLDER)/editor" $(EDITOR_FILES)
	ln -sfn $(CODEMIRROR_FOLDER) "$(HOME_FOLDER)/editor/codemirror"
	umask 022 && cp -r --no-preserve=mode build/course "$(HOME_FOLDER)"
	install -D -m 644 docs/framewalk.1 "$(MAN_PAGE)"
	install -D -m 644 LICENSE "$(DOC_FOLDER)/copyright"
	find -L $(MANUAL) -type f ! -name '*.1' -exec install -D -m 644 {} "$(DOC_FOLDER)/{}" \;
	ln -sfn ../../../lib/framewalk/labs "$(DOC_FOLDER)/labs"
	umask 022 && mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	ln -sfn ../lib/framewalk/framewalk "$(COMMAND_LINK)"

uninstall:
	rm -f "$(COMMAND_LINK)" "$(MAN_PAGE)"
	rm -rf "$(HOME_FOLDER)" "$(DOC_FOLDER)"

DEB_FOLDER ?= build

deb: all course
	rm -rf "$(DEB_FOLDER)/deb"
	$(MAKE) install DESTDIR="$(DEB_FOLDER)/deb/debian/framewalk" PREFIX=/usr
	sh mk/deb.sh "$(DEB_FOLDER)/deb" $(VERSION)
