PLACES_CLANG = $(call wants,/usr/bin/clang++-14,clang-14) compiler:clang++-14
$(call program,places,places.cpp,$(call llvm,14))
$(call program,optimised,places.cpp,-O2 $(call llvm,14))
$(call program,moved,places.cpp,-O1 -DMOVED -fno-plt $(call llvm,14))
$(call program,clang,places.cpp,-O2 $(PLACES_CLANG) $(call llvm,14))
$(call program,globals,globals.cpp,$(call llvm,14))
$(call program,globals_clang,globals.cpp,$(PLACES_CLANG) $(call llvm,14))
$(call program,nameless,nameless.c,-s $(call llvm,14))
# A module's name is part of a fingerprint in stripped code, so the later build has the same one.
$(call program,grown/nameless,nameless.c,-s -DGROWN $(call llvm,14))
$(call program,annotated,annotated.c,-s -O0 -ldl)
$(call program,in_order,in_order.c)
