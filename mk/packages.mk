# What each target needs from Debian or Ubuntu. Test programs list theirs in their own folders.
BUILD_PACKAGES := libc6-dev libunwind-dev uthash-dev libdw-dev libjansson-dev libiberty-dev
COMPILER_PACKAGES := $(if $(shell command -v $(firstword $(CC))),,gcc)
TEST_PACKAGES = g++ libcriterion-dev $(PROGRAM_PACKAGES)
# Another release of these would format and warn differently.
LINT_PACKAGES := clang-format-14 clang-tidy-14 shellcheck

install_packages = @scripts/packages.sh install $(sort $(COMPILER_PACKAGES) $(BUILD_PACKAGES) $(1))
# For the targets that start a second make: use every core, unless the user has chosen.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

.PHONY: build-packages test-packages lint-packages
build-packages: ## install what a plain build needs
	$(call install_packages,)

test-packages:
	$(call install_packages,$(TEST_PACKAGES))

lint-packages:
	$(call install_packages,$(TEST_PACKAGES) $(LINT_PACKAGES))
