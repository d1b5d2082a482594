# Installation and the Debian package. packaging/install.sh says where each file goes.
PREFIX ?= /usr/local
DEB_MAINTAINER ?= The handlesan authors

quoted = '$(subst ','\'',$(1))'
# Not every shell expands the tilde of PREFIX=~/.local.
INSTALL_ROOT = $(call quoted,$(DESTDIR)$(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(HOME)$(patsubst \
    ~%,%,$(PREFIX)),$(PREFIX)))

DESCRIBE_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard packaging/*.c))
DESCRIPTIONS := $(addprefix $(BUILD)/packaging/handlesan.,man bash zsh fish)
FILLED_IN := $(addprefix $(BUILD)/packaging/,handlesan.pc cmake/handlesanConfigVersion.cmake)
INSTALL_EXTRAS := $(DESCRIPTIONS) $(FILLED_IN)

$(DESCRIBE_OBJECTS): $(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/packaging/describe: $(DESCRIBE_OBJECTS) $(CLI_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CLI_LIBS)

$(DESCRIPTIONS): $(BUILD)/packaging/handlesan.%: $(BUILD)/packaging/describe
	$< $* >$@.part && mv $@.part $@

$(FILLED_IN): $(BUILD)/packaging/%: packaging/%.in Makefile
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

-include $(DESCRIBE_OBJECTS:.o=.d)

.PHONY: installable install uninstall deb
installable: all $(INSTALL_EXTRAS)

install: installable ## install under PREFIX (/usr/local), staged in DESTDIR if that is set
	packaging/install.sh install $(BUILD) $(INSTALL_ROOT)

uninstall: ## remove what `make install` put there
	packaging/install.sh uninstall $(BUILD) $(INSTALL_ROOT)

deb: installable ## make a Debian package, in the build folder
	@scripts/install-packages.sh dpkg-dev
	@packaging/debian/build.sh $(BUILD) $(VERSION) $(call quoted,$(DEB_MAINTAINER)) \
	    "$(or $(PACKAGE_FOLDER),$(BUILD))/handlesan_$(VERSION)_$$(dpkg --print-architecture).deb"
