add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wconversion;-Wno-sign-conversion>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra;--expt-relaxed-constexpr>")

# Every back end gives the same bytes only if no compiler fuses or reorders arithmetic.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-fast-math;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off>")

set(FRAMEPASS_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
if(FRAMEPASS_SANITIZE)
  add_compile_options(-fsanitize=${FRAMEPASS_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FRAMEPASS_SANITIZE})
endif()
