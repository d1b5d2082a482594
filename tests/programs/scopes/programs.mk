$(call program,scopes,scopes.c)
$(call program,with_criterion,with_criterion.c,-lcriterion)
$(call program,with_gtest,with_gtest.cpp,$(call wants,/usr/include/gtest/gtest.h,libgtest-dev) -lgtest)
