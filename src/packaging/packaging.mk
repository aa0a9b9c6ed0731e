# Installing and packaging: see docs/install.md.

PREFIX ?= /usr/local
DEB_MAINTAINER ?= shapecheck maintainers <maintainers@shapecheck.invalid>
# Not every shell expands the `~` in PREFIX=~/.local.
INSTALL_ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

.PHONY: install uninstall deb

install: all
	@sh src/packaging/install.sh add "$(INSTALL_ROOT)" "$(BUILD)/shapecheck"
	@echo "installed $(INSTALL_ROOT)/bin/shapecheck"

uninstall:
	@sh src/packaging/install.sh remove "$(INSTALL_ROOT)"
	@echo "removed shapecheck from $(INSTALL_ROOT)"

deb:
	+@$(call set_up,deb,all)
	@sh src/packaging/deb.sh "$(BUILD)/shapecheck" "$(BUILD)" "$(DEB_MAINTAINER)"
