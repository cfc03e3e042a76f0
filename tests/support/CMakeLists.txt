add_library(framepass_test_support STATIC
            call.cpp draw_cameras.cpp draw_frames.cpp draw_stages.cpp families.cpp scenario.cpp
            target.cpp)
target_link_libraries(framepass_test_support PUBLIC framepass_reference)
if(FRAMEPASS_CUDA)
  target_compile_definitions(framepass_test_support PUBLIC FRAMEPASS_TEST_CUDA)
  target_link_libraries(framepass_test_support PUBLIC CUDA::cudart_static)
endif()
