strop_test(growth frontend compile space)
# Sends the layers' calls of `operator new` through the test's counter.
target_link_options(growth_test PRIVATE LINKER:--wrap=_Znwm)
