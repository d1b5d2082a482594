# The page's style and script are assembled into the command.
$(BUILD)/obj/cli/output/html.o: $(wildcard cli/output/html/*)

# Selenium needs geckodriver to drive Firefox, and Debian has none. It is shared between checkouts.
# A folder of test programs that needs it has an empty file called needs-geckodriver.
GECKODRIVER_VERSION := 0.37.1
GECKODRIVER_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/handlesan/geckodriver
GECKODRIVER := $(GECKODRIVER_CACHE)/$(GECKODRIVER_VERSION)/bin/geckodriver

$(BUILD)/tests/suites/page_test.o $(BUILD)/lint/tests/suites/page_test%: \
    TEST_FLAGS += -DTEST_GECKODRIVER='"$(GECKODRIVER)"'

.PHONY: geckodriver needs-geckodriver browsers
needs-geckodriver: geckodriver
geckodriver: ## fetch Firefox's driver for the tests of the HTML page, with micromamba
	@scripts/install-geckodriver.sh '$(GECKODRIVER_CACHE)' $(GECKODRIVER_VERSION)

browsers: geckodriver
	$(call install_packages,$(shell cat tests/programs/page/packages))

# The program runs in its own folder, so that the page shows no path of this machine.
.PHONY: picture
picture: all $(DEMO) ## make docs/images/report.png again, from the page on examples/blur.c
	$(call install_packages,pngquant $(shell cat tests/programs/page/packages))
	cd $(BUILD) && ./handlesan run --exitcode=0 --log=/dev/null --html=blur.html ./blur
	/usr/bin/python3 -B tests/programs/page/picture.py $(DEMO).html $(DEMO).png
	@mkdir -p docs/images
	pngquant --force --strip --nofs --output docs/images/report.png 128 $(DEMO).png
