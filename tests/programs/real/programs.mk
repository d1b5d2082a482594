# Drivers for software written elsewhere.
$(call program,render,render.c,$(call wants,/usr/include/GL/osmesa.h,libosmesa6-dev) -lOSMesa)
