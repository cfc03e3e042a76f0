find_package(OpenMP REQUIRED COMPONENTS CXX)
find_path(YUV_INCLUDE_DIR libyuv.h REQUIRED)
find_library(YUV_LIBRARY yuv REQUIRED)

# native.py loads this with ctypes.
add_library(framepass_bench_native MODULE native.cpp)
target_include_directories(framepass_bench_native SYSTEM PRIVATE ${YUV_INCLUDE_DIR})
target_link_libraries(framepass_bench_native PRIVATE OpenMP::OpenMP_CXX ${YUV_LIBRARY})
set_target_properties(framepass_bench_native PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
