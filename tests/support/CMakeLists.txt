# Optimized like the product, since the model test spends much of its time here.
stackvend_library(test_support)
target_sources(test_support PRIVATE ${PROJECT_SOURCE_DIR}/daemon/demo/provider.cpp)
target_compile_definitions(test_support PRIVATE STACKVEND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC stackvend_render)
