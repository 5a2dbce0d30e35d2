stackvend_tests(model_tests test_support Threads::Threads)
target_compile_options(model_tests PRIVATE $<$<CONFIG:Release>:-O1>)
