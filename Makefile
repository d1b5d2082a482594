# `make help` lists the targets.
VERSION := 0.1.0
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra
# A ledger is read only by the build that wrote it, and this is how the two recognise each other.
BUILD_NAME := $(VERSION)-$(shell cat common/*.h | cksum | cut -d' ' -f1)
PROJECT_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. $(WARNINGS) \
    -DHANDLESAN_VERSION='"$(VERSION)"' -DHANDLESAN_BUILD='"$(BUILD_NAME)"'

.PHONY: all clean help
all: $(BUILD)/libhandlesan.so $(BUILD)/handlesan ## build the library and the command

include $(sort $(wildcard mk/*.mk))

clean: ## remove everything that was built
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## \(.*\)/\1\t\2/p' Makefile mk/*.mk | expand -t 16
