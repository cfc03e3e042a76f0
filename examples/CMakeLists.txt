# The demo writes PNG files.
if(FRAMEPASS_FFMPEG)
  find_package(Threads REQUIRED)
  add_executable(framepass_demo demo/main.cpp demo/ray_tracer.cpp demo/simulate.cpp demo/street.cpp)
  set_target_properties(framepass_demo PROPERTIES OUTPUT_NAME framepass-demo)
  target_link_libraries(framepass_demo PRIVATE framepass::io Threads::Threads)
endif()
