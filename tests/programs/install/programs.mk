$(call library,libOpenCL.so.1,driver.c,-Wl$(comma)-soname$(comma)libOpenCL.so.1)
$(call program,job,job.c,$(BESIDE) -l:libOpenCL.so.1 -ldl,libOpenCL.so.1)

# The tests install the build that they are testing, and must find nothing left to make.
TEST_PROGRAMS += $(INSTALL_EXTRAS)

ifneq ($(wildcard $(DIST_TOOLCHAIN)/ready)$(shell command -v micromamba),)
# One folder of hooks, unoptimised: this build costs little, and is kept from one run to the next.
TEST_PROGRAMS += $(OUT)/tarball $(OUT)/old_job
.PHONY: $(OUT)/tarball
$(OUT)/tarball: dist-toolchain
	@$(MAKE) --no-print-directory -s dist BUILD=$(@D) HOOKS=opencl CFLAGS=-O0
	@ln -sf $(DIST_NAME).tar.gz $@
	@ln -sfn $(DIST_SYSROOT)/lib64 $(@D)/old_glibc
	@ln -sf $(DIST_TOOLCHAIN)/bin/patchelf $(@D)/patchelf

$(OUT)/old_job: $(HERE)/job.c $(HERE)/driver.c include/handlesan.h | dist-toolchain
	@mkdir -p $(@D)/old
	$(DIST_CC) $(PROGRAM_FLAGS) -shared -fPIC -Wl,-soname,libOpenCL.so.1 \
	    -o $(@D)/old/libOpenCL.so.1 $(word 2,$^)
	$(DIST_CC) $(PROGRAM_FLAGS) -o $@ $< $(@D)/old/libOpenCL.so.1 -ldl
	$(DIST_TOOLCHAIN)/bin/patchelf --force-rpath --set-rpath $(abspath $(@D)/old) $@
	$(DIST_TOOLCHAIN)/bin/patchelf --set-interpreter $(DIST_SYSROOT)/lib64/ld-$(DIST_GLIBC).so $@
else
TEST_PROGRAMS += $(OUT)/tarball.wants $(OUT)/old_job.wants
$(OUT)/tarball.wants $(OUT)/old_job.wants:
	@mkdir -p $(@D)
	@echo micromamba >$@
endif
