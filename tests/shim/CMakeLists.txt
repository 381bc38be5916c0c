# The real shim under ASan and UBSan, with a fake engine above it and a stand-in for AAI below it.
cmake_minimum_required(VERSION 3.18)
project(ShimUnderTest CXX)

set(PLUGIN ${CMAKE_CURRENT_SOURCE_DIR}/../../spring_ai_plugin)
include(${PLUGIN}/shim/shim.cmake)
include(../sanitized.cmake)

add_shim(SkirmishAI)
add_library(HostedAAI MODULE hosted_stand_in.cpp)
add_executable(fake_engine fake_engine.cpp fake_recoil.cpp fake_world.cpp)
foreach(target HostedAAI fake_engine)
  target_include_directories(${target} PRIVATE ${PLUGIN} ${CMAKE_CURRENT_SOURCE_DIR} ${GENERATED})
  target_compile_options(${target} PRIVATE ${OUR_WARNINGS})
  target_link_libraries(${target} PRIVATE spring_headers ${CMAKE_DL_LIBS})
endforeach()
