find_package(GTest REQUIRED)

add_subdirectory(reference)
add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(realtime)
if(FRAMEPASS_IO)
  add_subdirectory(io)
endif()
