# The preloaded library: shim/ and every folder of hooks.
# `make HOOKS='llvm opencl'` builds only those, which is quicker while working on one.
HOOKS ?= *
$(foreach name,$(HOOKS),$(if $(wildcard hooks/$(name)/*.c),,$(error HOOKS names $(name), but hooks/$(name) has no source)))
# The hooks come last, so that the code which every process runs lies together.
SHIM_SOURCES := $(sort $(wildcard shim/*/*.c shim/*/*.S common/*.c)) \
    $(sort $(wildcard $(HOOKS:%=hooks/%/*.c)))
SHIM_OBJECTS := $(SHIM_SOURCES:%=$(BUILD)/pic/%.o)

# -fexceptions: C++ exceptions pass through the wrappers, which must tidy up as they do.
# -fno-builtin: the shim runs before a sanitizer's own memcpy and strlen are ready.
# -fdata-sections, with --sort-section: small variables share a page, apart from the large buffers.
# -fno-tree-slp-vectorize: packing two pointers into a vector takes more instructions than two stores.
SHIM_FLAGS := -fPIC -fvisibility=hidden -fexceptions -ftls-model=initial-exec -fno-builtin \
    -fasynchronous-unwind-tables -U_FORTIFY_SOURCE -fdata-sections -fno-tree-slp-vectorize
# Line tables are enough for the wrappers, and full debug information triples their build time.
$(BUILD)/pic/hooks/%.o: SHIM_FLAGS += -g1
# A wrapper that pushes arguments gets a frame pointer from gcc, which doubles the cost of its stack.
$(BUILD)/pic/hooks/%.o: SHIM_FLAGS += $(FIXED_FRAMES)
FIXED_FRAMES := $(shell $(CC) -maccumulate-outgoing-args -Werror -E -xc /dev/null >/dev/null 2>&1 && \
    echo -maccumulate-outgoing-args)
# Noting which macro each token came from costs gcc a quarter of its time on them, and 600 MB.
$(BUILD)/pic/hooks/%.o: SHIM_FLAGS += $(UNTRACKED_MACROS)
UNTRACKED_MACROS := $(shell $(CC) -ftrack-macro-expansion=0 -Werror -E -xc /dev/null >/dev/null 2>&1 && \
    echo -ftrack-macro-expansion=0)

$(BUILD)/pic/%.o: % $(wildcard common/*.h)
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) $(SHIM_FLAGS) -MMD -MP -c -o $@ $<

SHIM_LINK_FLAGS := -shared -Wl,-z,now,-z,nodelete,-z,defs,-Bsymbolic-functions \
    -Wl,--sort-section=alignment,--version-script=shim/exports.map -pthread -Wl,--no-as-needed -ldl -Wl,--as-needed

# A change of HOOKS makes no object newer than the library, so this file is rewritten instead.
SHIM_LIST := $(BUILD)/pic/sources
ifneq ($(strip $(file <$(SHIM_LIST))),$(SHIM_SOURCES))
.PHONY: $(SHIM_LIST)
endif
$(SHIM_LIST):
	@mkdir -p $(@D)
	@echo $(SHIM_SOURCES) >$@

$(BUILD)/libhandlesan.so: $(SHIM_OBJECTS) $(SHIM_LIST) shim/exports.map
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(SHIM_OBJECTS) $(SHIM_LINK_FLAGS)

-include $(SHIM_OBJECTS:.o=.d)
