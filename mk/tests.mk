# The tests. Each tests/unit/*_test.c and tests/suites/*_test.c is one Criterion binary.
#
#   make test                       those of QUICK_SUITES; `make test-all` runs every one
#   make test SUITE=llvm            only the files whose names start with that; or unit, or suites
#   make test FILTER='*fork*'       only the tests with such a name
#
# A suite gets the programs of tests/programs/WORD, for the first word of its file name, and of
# the folders that it names on a line of this form:
#
#   /* Programs: host headers */
ALL_TESTS := $(sort $(wildcard tests/unit/*_test.c)) $(sort $(wildcard tests/suites/*_test.c))
tests_named = $(filter $(foreach start,$(1),tests/$(start)/% tests/unit/$(start)% \
    tests/suites/$(start)%),$(ALL_TESTS))
TESTS := $(if $(SUITE),$(call tests_named,$(SUITE)),$(ALL_TESTS))
SUITE_TESTS := $(filter tests/suites/%,$(TESTS))
TEST_BINARIES := $(TESTS:%.c=$(BUILD)/%)

# What a plain `make test` runs. These need only apt's packages, and are to take about three minutes
# on two cores, with the build. Every other file is run by `make test-rest`.
QUICK_SUITES := unit scripts core command ways_in process loading host tools_test user scopes adoption \
    places growth pairing teardown llvm_test llvm_orc llvm_mixed opencl_test opencl_loader hsa_test \
    hip_scenarios text
OTHER_SUITES := $(basename $(notdir $(filter-out $(call tests_named,$(QUICK_SUITES)),$(ALL_TESTS))))

PROGRAM_FOLDERS := $(patsubst %/programs.mk,%,$(wildcard tests/programs/*/programs.mk \
    tests/*/programs.mk))
ifdef SUITE
WANTED_FOLDERS := $(foreach test,$(SUITE_TESTS),$(firstword $(subst _, ,$(notdir $(test))))) \
    $(shell sed -n 's|^/\* Programs: \(.*\) \*/$$|\1|p' $(TESTS) /dev/null)
PROGRAM_FOLDERS := $(filter $(addprefix %/,$(WANTED_FOLDERS)),$(PROGRAM_FOLDERS))
endif
# Each folder lists its Debian packages, one a line.
PROGRAM_PACKAGES = $(sort $(shell sed '/^\#/d' $(wildcard $(PROGRAM_FOLDERS:=/packages)) /dev/null))
# An empty file called needs-NAME asks for the make target of the same name, which fills a cache.
PROGRAM_TOOLCHAINS := $(sort $(notdir $(wildcard $(PROGRAM_FOLDERS:=/needs-*))))

# --- The programs that the suites run

# In a folder's programs.mk, each program is one line:
#
#   $(call program,NAME,SOURCES,FLAGS,NEEDS)     builds $(BUILD)/tests/FOLDER/NAME
#   $(call library,NAME,SOURCES,FLAGS,NEEDS)     the same, as a shared library
#
# SOURCES are C or C++ files in the folder. FLAGS serve for compiling and linking. NEEDS are other
# products of the folder, to be built first. In FLAGS:
#
#   $(call llvm,14)              LLVM's headers and shared library
#   $(call llvm_headers,14)      its headers alone
#   $(call sycl,2025.3.2)        a DPC++ toolchain; mk/sycl.mk has this and its relatives
#   $(call cudart,13.2)          a CUDA runtime; mk/cuda.mk has this and its relatives
#   compiler:PATH                that compiler in place of the usual one
#   $(call wants,FILE,PACKAGE)   if FILE is missing the program is left out, and its tests skip
#   $(BESIDE)                    -lNAME finds the folder's own libraries, also at run time
#   $(comma)                     a comma
#
# $(HERE) is the folder and $(OUT) is where its products go. A rule of the folder's own adds its
# target to TEST_PROGRAMS.
comma := ,
wants = $(if $(wildcard $(1)),,wants:$(2))
llvm_headers = $(call wants,/usr/lib/llvm-$(1)/include/llvm-c/Core.h,llvm-$(1)-dev) \
    -isystem/usr/lib/llvm-$(1)/include
llvm = $(call llvm_headers,$(1)) -L/usr/lib/llvm-$(1)/lib -lLLVM-$(1)
BESIDE = -L$(OUT) -Wl,-rpath,$(abspath $(OUT))
program = $(eval $(call program_rule,$(OUT)/$(strip $(1)),$(addprefix $(HERE)/,$(2)),$(3),$(4)))
library = $(call program,$(1),$(2),-shared -fPIC $(3),$(4))

# Unoptimised unless FLAGS say otherwise, so that each call keeps its frame and its line.
PROGRAM_FLAGS := -g -O0 -D_GNU_SOURCE -I. -Iinclude $(WARNINGS) -pthread $(SANITIZER_FLAGS)
PROGRAM_CC = $(CC) -std=gnu11
PROGRAM_CXX = $(CXX) -std=gnu++17
TEST_PROGRAMS :=
program_compiler = $(or $(patsubst compiler:%,% -std=gnu++17,$(filter compiler:%,$(2))), \
    $$(PROGRAM_$(if $(filter %.cpp,$(1)),CXX,CC)))

define program_rule
$(foreach source,$(2),$(eval LINT_FLAGS_$(source) ?= $(filter -I% -isystem% -idirafter% -D% \
    -std=% wants:micromamba,$(3))))
ifeq ($(filter wants:%,$(3)),)
TEST_PROGRAMS += $(1)
$(1): $(2) $(addprefix $(OUT)/,$(4)) $(HERE)/programs.mk $(wildcard $(HERE)/*.h* include/*.h)
	@mkdir -p $$(@D)
	$(call program_compiler,$(2),$(3)) $$(PROGRAM_FLAGS) -MMD -MP -MF $$@.d -o $$@ $(2) \
	    $(filter-out compiler:%,$(3))
-include $(1).d
else
TEST_PROGRAMS += $(1).wants
$(1).wants:
	@mkdir -p $$(@D)
	@echo $(sort $(patsubst wants:%,%,$(filter wants:%,$(3)))) >$$@
endif
endef

define include_programs
HERE := $(1)
OUT := $(BUILD)/tests/$(notdir $(1))
include $(1)/programs.mk
endef
# Only the targets that build or lint test programs read their rules, so a plain build starts fast.
ifneq ($(filter run-tests test-programs only-programs run-lint $(BUILD)/tests/% $(BUILD)/lint/%,$(MAKECMDGOALS)),)
$(foreach folder,$(PROGRAM_FOLDERS),$(eval $(call include_programs,$(folder))))
endif

# --- The Criterion binaries

TEST_FLAGS := -Iinclude -DTEST_SOURCE_ROOT='"$(CURDIR)"' -DTEST_BUILD_NAME='"$(BUILD)"' \
    -DTEST_BUILD_ROOT='"$(abspath $(BUILD))"' -DTEST_SYCL_CACHE='"$(SYCL_CACHE)"' \
    -DTEST_CUDA_CACHE='"$(CUDA_CACHE)"' -DTEST_PYTHON_CACHE='"$(PYTHON_CACHE)"'
test_objects = $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_test.c,$(wildcard $(1)/*.c)))
SUPPORT_OBJECTS := $(call test_objects,tests/support)

# Rows of a table leave out the fields that do not matter to them.
TEST_FLAGS += -Wno-missing-field-initializers

# Tests are compiled with BUILD_NAME, a checksum of common/*.h, so they depend on all those headers.
$(BUILD)/tests/%.o: tests/%.c $(wildcard common/*.h)
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) -g $(TEST_FLAGS) -MMD -MP -c -o $@ $<

$(filter $(BUILD)/tests/suites/%,$(TEST_BINARIES)): %: %.o $(SUPPORT_OBJECTS)
	$(CC) $(LDFLAGS) -o $@ $^ -lcriterion -ljansson

# Files in tests/unit that are not tests are shared by all of them.
$(filter $(BUILD)/tests/unit/%,$(TEST_BINARIES)): %: %.o $(call test_objects,tests/unit) \
    $(addprefix $(BUILD)/tests/support/,tally.o files.o variant.o) \
    $(filter-out %/main.o %/main.c.o,$(CLI_OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CLI_LIBS) -lcriterion -ljansson

-include $(wildcard $(BUILD)/tests/support/*.d $(BUILD)/tests/suites/*.d $(BUILD)/tests/unit/*.d)

.PHONY: test test-all test-rest install-and-test run-tests test-programs only-programs
test: ## install what is missing with apt, then run the quick tests (SUITE=llvm, FILTER='*fork*')
	@$(MAKE) --no-print-directory install-and-test SUITE='$(or $(SUITE),$(QUICK_SUITES))'

test-all: ## run every test; this also sets up the CUDA and SYCL toolchains, with micromamba
	@$(MAKE) --no-print-directory install-and-test

test-rest: ## run the tests that `make test` leaves out
	@$(MAKE) --no-print-directory install-and-test SUITE='$(OTHER_SUITES)'

# A second make, because what can be built depends on what the first one installs.
install-and-test: test-packages $(PROGRAM_TOOLCHAINS)
	@$(MAKE) --no-print-directory $(PARALLEL) run-tests

only-programs: $(TEST_PROGRAMS)
test-programs: only-programs $(TEST_BINARIES)

# `PRODUCT=` saves building the hooks, for suites that run another build's.
PRODUCT ?= all
run-tests: test-programs $(if $(SUITE_TESTS),$(PRODUCT))
	$(if $(TESTS),,$(error no test file matches SUITE=$(SUITE)))
	@scripts/run-tests.sh $(BUILD) '$(FILTER)' $(TEST_BINARIES)
