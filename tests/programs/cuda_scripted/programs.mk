SCRIPTED_HEADERS := $(call cuda_headers,$(lastword $(CUDA_VERSIONS))) -Wno-unused-parameter
SCRIPTED := $(SCRIPTED_HEADERS) $(BESIDE)
$(foreach source,driver.c runtime.c,$(eval LINT_FLAGS_$(HERE)/$(source) := $(SCRIPTED_HEADERS)))
scripted = $(call library,$(1),$(2),$(SCRIPTED) -Xlinker -soname=$(1) $(3),$(4))

$(call scripted,libcuda.so.1,driver.c)
$(call scripted,libcublas.so.13,library.c,-l:libcuda.so.1,libcuda.so.1)
$(call program,rules,rules.c,$(SCRIPTED) -l:libcublas.so.13 -l:libcuda.so.1,libcublas.so.13)

$(foreach release,11.0 99,$(call scripted,libcudart.so.$(release),runtime.c) \
    $(call program,release_$(release),releases.c,$(SCRIPTED) -l:libcudart.so.$(release), \
    libcudart.so.$(release)))
