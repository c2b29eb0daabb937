add_library(support STATIC support/alloc.c support/text.c wire/finding.c wire/message.c)
target_include_directories(support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(support PROPERTIES C_VISIBILITY_PRESET hidden)
