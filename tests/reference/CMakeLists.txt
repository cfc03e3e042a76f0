add_library(framepass_reference STATIC
            codes.cpp color.cpp evaluate.cpp geometry.cpp judge.cpp layout.cpp lens.cpp
            metered.cpp raw.cpp storage.cpp)
target_include_directories(framepass_reference PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(framepass_reference PUBLIC framepass::framepass)
