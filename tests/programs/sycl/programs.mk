# gcc cannot parse the oldest toolchain's accessors.
LINT_FLAGS_$(HERE)/work.cpp := $(call sycl_headers,2024.2.1)

$(call library,libkeeper.so,keeper.c)

# libsycl is named before libkeeper, so that libkeeper's destructor runs after libsycl's.
$(foreach version,$(SYCL_VERSIONS), \
    $(call program,memory$(call sycl_year,$(version)),memory.cpp, \
        $(call sycl,$(version)) -lsycl $(BESIDE) -lkeeper -lOpenCL,libkeeper.so) \
    $(call program,work$(call sycl_year,$(version)),work.cpp,$(call sycl,$(version)) -lOpenCL))

# As a release is built: SYCL's headers are inlined into the program's own frames.
$(call program,optimised2025,work.cpp,$(call sycl,2025.3.2) -O2 -lOpenCL)
