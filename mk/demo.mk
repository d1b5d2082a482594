# The demo: examples/blur.c, on the machine's OpenCL device, or on pocl's CPU device if it has none.
DEMO := $(BUILD)/blur
DEMO_PACKAGES = $(shell scripts/missing-headers.sh '$(CC) $(CPPFLAGS)' ocl-icd-opencl-dev:CL/cl.h)

$(DEMO): examples/blur.c
	@mkdir -p $(@D)
	$(CC) -g $(WARNINGS) $(CPPFLAGS) $(LDFLAGS) -o $@ $< -lOpenCL

.PHONY: demo demo-packages
demo-packages:
	$(call install_packages,$(DEMO_PACKAGES))

demo: demo-packages ## install what is missing, then show a report on an OpenCL program that leaks
	@echo 'Building handlesan and examples/blur.c. The first time takes about 3 minutes of CPU, over all cores ...'
	@$(MAKE) --no-print-directory -s $(PARALLEL) all $(DEMO)
	@$(DEMO) 0 2>/dev/null || scripts/install-packages.sh pocl-opencl-icd
	@printf '\n$$ %s\n' '$(BUILD)/handlesan run --html=$(DEMO).html $(DEMO)'
	@$(BUILD)/handlesan run --html=$(DEMO).html $(DEMO); status=$$?; \
	    echo "(exit status $$status)"; [ $$status = 23 ]
	@printf '\n$$ %s\n' '$(BUILD)/handlesan run $(DEMO) fixed'
	@$(BUILD)/handlesan run $(DEMO) fixed && echo '(exit status 0)'
