stackvend_tests(model_tests test_support Threads::Threads)
target_compile_options(model_tests PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(model_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
