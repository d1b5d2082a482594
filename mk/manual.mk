# The manual's `console` blocks and links. `make test SUITE=manual` checks them all; these targets
# are for someone who is writing a page. PAGES has paths or globs, and is every page if left out.
CHECK_MANUAL = $(PYTHON) -B tests/manual/check.py
run_manual = rm -rf $(BUILD)/manual && set -f && $(CHECK_MANUAL) $(1) $(BUILD) $(BUILD)/manual $(PAGES)

.PHONY: manual-packages manual-check manual-update manual-links
manual-packages:
	$(call install_packages,$(file <tests/manual/packages))

manual-check: manual-packages all ## run the manual's commands, and compare their output (PAGES=docs/ci.md)
	@$(call run_manual,run)

manual-update: manual-packages all ## rewrite the outputs in the manual that no longer match (PAGES=docs/ci.md)
	@$(call run_manual,update)

manual-links: manual-packages ## check the manual's links and anchors
	@$(CHECK_MANUAL) links
