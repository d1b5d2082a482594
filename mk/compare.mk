# Shows whether a change alters any output. docs/testing.md describes it.
#
#   make compare BASE=../before/build SUITE=llvm
#
# The suites run twice with BASE's product, to learn what races, and once with this build's.
COMPARE_OUT := $(abspath $(BUILD))/compare
# By default that is each suite that runs nothing but the product: the core and harsh suites link
# their own shim, and the others that are left out read the sources.
COMPARE_SUITE = $(or $(SUITE),$(filter-out core% harsh% install% manual% scripts% %_headers_test, \
    $(basename $(notdir $(wildcard tests/suites/*_test.c)))))
# A failing test is still recorded, so the comparison goes ahead.
record_with = -@TEST_PRODUCT_BUILD='$(abspath $(1))' TEST_RECORD='$(COMPARE_OUT)/$(2)' \
    $(MAKE) --no-print-directory test SUITE='$(COMPARE_SUITE)'

.PHONY: compare
compare: ## compare each launch's output with another build's (BASE=../before/build, SUITE=llvm)
	$(if $(wildcard $(BASE)/handlesan),,$(error set BASE to a build folder that holds handlesan))
	@rm -rf $(COMPARE_OUT) && mkdir -p $(COMPARE_OUT)
	$(call record_with,$(BASE),old)
	$(call record_with,$(BASE),old-again)
	$(call record_with,$(BUILD),new)
	@$(PYTHON) scripts/compare_records.py $(addprefix $(COMPARE_OUT)/,old old-again new)
