# The example, built against the newest LLVM that is installed.
DEMO_LLVM = $(shell ls -d /usr/lib/llvm-*/include/llvm-c/Core.h 2>/dev/null | sort -V | tail -n 1 \
    | cut -d/ -f1-4)
DEMO := $(BUILD)/examples/shader_compiler

$(DEMO): examples/shader_compiler.c
	$(if $(DEMO_LLVM),,$(error the demo needs LLVM's headers: install llvm-dev, or set DEMO_LLVM))
	@mkdir -p $(@D)
	$(CC) -g $(WARNINGS) -isystem $(DEMO_LLVM)/include -o $@ $< \
	    -L$(DEMO_LLVM)/lib -Wl,-rpath,$(DEMO_LLVM)/lib -lLLVM

.PHONY: demo demo-packages
demo-packages:
	$(call install_packages,$(if $(DEMO_LLVM),,llvm-dev))

demo: demo-packages ## install what is missing, then show a report on a real LLVM bug
	@echo 'Building handlesan and examples/shader_compiler.c ...'
	@$(MAKE) --no-print-directory -s $(PARALLEL) all $(DEMO)
	@printf '\n$$ %s\n' '$(BUILD)/handlesan run $(DEMO)'
	@$(BUILD)/handlesan run $(DEMO); status=$$?; echo "(exit status $$status)"; [ $$status = 23 ]
	@printf '\n$$ %s\n' '$(BUILD)/handlesan run $(DEMO) fixed'
	@$(BUILD)/handlesan run $(DEMO) fixed && echo '(exit status 0)'
