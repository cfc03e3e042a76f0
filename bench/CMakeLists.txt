add_subdirectory(cpu)
if(FRAMEPASS_CUDA)
  add_subdirectory(gpu)
endif()
