# ur_api.h has [[attributes]].
$(call program,adapter,adapter.c,$(call sycl_headers,2025.3.2) $(call sycl_libs,2025.3.2) \
    -std=gnu2x -lur_loader -lOpenCL)

# Loaders that must be left alone: a later version, and one that is linked into the program.
$(call library,libur_loader.so,later_loader.c,-Wl$(comma)--version-script=$(HERE)/later_loader.map)
$(call program,later,later_user.c,$(BESIDE) -lur_loader,libur_loader.so)
$(call program,linked_in,later_user.c later_loader.c)
$(call program,linked_in_stripped,later_user.c later_loader.c,-s)
