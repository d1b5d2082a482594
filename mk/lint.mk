# Formatting and static checks. Each file has a stamp, so that only what changed is checked again.
CLANG_FORMAT ?= clang-format-14
CLANG_TIDY ?= clang-tidy-14
# The distribution's, which is the one that has flake8 and mypy.
PYTHON ?= /usr/bin/python3

LINT_FILES := $(sort $(shell find cli common examples heap hooks include integrations packaging scripts shim tests -type f \
    2>/dev/null) $(wildcard *.sh .ci/run))
# `make lint ONLY='shim/ cli/run'` checks the paths that start so.
LINT_FILES := $(filter $(addsuffix %,$(ONLY)) $(if $(ONLY),,%),$(LINT_FILES))
# The .def tables are laid out by hand.
FORMATTED := $(filter %.c %.cpp %.cu %.h %.hpp,$(LINT_FILES))
LINT_STAMPS := $(FORMATTED:%=$(BUILD)/lint/%.format) \
    $(patsubst %,$(BUILD)/lint/%.tidy,$(filter %.c %.cpp,$(LINT_FILES))) \
    $(patsubst %,$(BUILD)/lint/%.shell,$(filter %.sh .ci/run,$(LINT_FILES))) \
    $(patsubst %,$(BUILD)/lint/%.flake8,$(filter %.py,$(LINT_FILES)))
# Each of these folders is type-checked as a whole, since its files import each other.
TYPED_FOLDERS := $(filter integrations/ integrations/python/handlesan/ packaging/python/ scripts/ tests/bench/ tests/headers/ tests/manual/, \
    $(sort $(dir $(filter %.py,$(LINT_FILES)))))
LINT_STAMPS += $(TYPED_FOLDERS:%=$(BUILD)/lint/%mypy)
LINT_STAMPS += $(if $(filter %.js,$(LINT_FILES)),$(BUILD)/lint/page.eslint)

NEWEST_LLVM = $(shell ls -d /usr/lib/llvm-*/include/llvm-c/Core.h 2>/dev/null | sort -V | tail -n 1 \
    | cut -d/ -f1-4)
# A test program is checked with the include and define flags of its first row in programs.mk.
# A source with a rule of its own sets LINT_FLAGS_<path>.
lint_flags = $(if $(filter %.cpp,$(1)),$(filter-out -std=%,$(PROJECT_FLAGS)) -std=gnu++17, \
    $(PROJECT_FLAGS)) $(CPPFLAGS) $(LINT_FLAGS_$(1)) \
    $(if $(filter shim/% heap/% hooks/%,$(1)),$(SHIM_FLAGS)) $(if $(filter tests/%,$(1)),$(TEST_FLAGS)) \
    $(if $(filter examples/% tests/%,$(1)),-idirafter $(NEWEST_LLVM)/include)
# The product is compiled for real, since gcc gives some warnings only as it optimises. The rest,
# and the tables, which are mostly generated wrappers, are only parsed.
lint_depth = $(if $(filter tests/% examples/% hooks/%,$(1)),-fsyntax-only,-O2 -S -o /dev/null)

$(BUILD)/lint/%.format: % .clang-format
	@mkdir -p $(@D)
	@$(CLANG_FORMAT) --dry-run -Werror $<
	@touch $@

# clang-tidy prints a count of the warnings that it hid in system headers, so its output is shown
# only on failure.
$(BUILD)/lint/%.tidy: % $(wildcard */.clang-tidy) .clang-tidy
	@mkdir -p $(@D)
	$(if $(lint_wants),@echo 'lint $< is skipped: install $(lint_wants)'; [ -z "$$CI" ],$(lint_source))

lint_wants = $(sort $(patsubst wants:%,%,$(filter wants:%,$(LINT_FLAGS_$<))))
define lint_source
	@echo 'lint $<'
	@$(if $(filter %.cpp,$<),$(CXX),$(CC)) $(call lint_flags,$<) -Werror $(call lint_depth,$<) \
	    -MMD -MP -MT $@ -MF $@.d $<
	@$(CLANG_TIDY) --quiet $< -- $(call lint_flags,$<) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@
endef

$(BUILD)/lint/%.shell: %
	@mkdir -p $(@D)
	@shellcheck --external-sources $<
	@touch $@

$(BUILD)/lint/%.flake8: % setup.cfg
	@mkdir -p $(@D)
	@$(PYTHON) -m flake8 $<
	@touch $@

$(BUILD)/lint/%/mypy: $(filter %.py,$(LINT_FILES)) setup.cfg
	@mkdir -p $(@D)
	@$(PYTHON) -m mypy --no-error-summary --cache-dir $@.cache $*
	@touch $@

# The page's scripts share their names, so they are checked as the one module that html.c makes of
# them. Debian's ESLint is too old to parse it.
$(BUILD)/lint/page.eslint: $(wildcard cli/output/html/*.js) cli/output/html.c scripts/eslint.config.mjs
	@mkdir -p $(@D)
	@cat $$(sed -n 's|.*FILE_TEXT("\(.*\.js\)").*|cli/output/html/\1|p' cli/output/html.c) >$(@D)/page.js
	@cd $(@D) && npx --yes --loglevel=error eslint@9.39.1 --config $(CURDIR)/scripts/eslint.config.mjs page.js
	@touch $@

-include $(wildcard $(addsuffix .d,$(filter %.tidy,$(LINT_STAMPS))))

# The test programs are checked against the headers of the toolchains that they need.
LINT_TOOLCHAINS := $(sort $(notdir $(wildcard tests/*/needs-* tests/programs/*/needs-*)))

.PHONY: lint run-lint lint-layers format
lint: lint-packages $(if $(filter tests/%,$(LINT_FILES)),$(LINT_TOOLCHAINS)) ## check layers, formatting, warnings, clang-tidy, shell, Python and JavaScript (ONLY=shim/)
	@$(MAKE) --no-print-directory $(PARALLEL) --keep-going --output-sync run-lint

# The layers are a property of the whole tree, so ONLY= leaves them out.
lint-layers: ## check that includes point down the layers, and the limits on cycles and folders
	@$(PYTHON) scripts/check_layers.py

run-lint: $(if $(ONLY),,lint-layers) $(LINT_STAMPS)
	@echo 'lint passed'

format: ## format the C and C++ sources
	@$(CLANG_FORMAT) -i $(FORMATTED)
