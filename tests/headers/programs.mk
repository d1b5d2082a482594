# Each product is an include folder for one version of a vendor's headers.

# A version that is not installed is unpacked, if the distribution has it. The stamp saves asking
# again on each run.
$(OUT)/llvm-%.tried: tests/headers/unpack.sh
	@mkdir -p $(@D)
	@rm -f $(basename $@)
	@if [ -e /usr/lib/llvm-$*/include/llvm-c/Core.h ]; then \
	    ln -s /usr/lib/llvm-$*/include $(basename $@); \
	elif root=$$($< llvm-$*-dev './usr/lib/llvm-$*/include' './usr/include/llvm-c-$*' \
	    './usr/include/llvm-$*/llvm/Config'); then \
	    ln -s "$$root/usr/lib/llvm-$*/include" $(basename $@); \
	fi
	@touch $@

TEST_PROGRAMS += $(patsubst %,$(OUT)/llvm-%.tried,14 15 16 19 22)
