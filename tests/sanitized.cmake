# Builds the targets that follow under ASan and UBSan.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/out)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/out)

# Older ASan runtimes crash now and then under the address randomisation of newer kernels. This turns it off.
add_executable(launch ${PLUGIN}/launcher/launch.cpp)

set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
set(SANITIZERS -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(${SANITIZERS})
add_link_options(${SANITIZERS})
