# Builds a host against the C SDK or an installed throng:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=/path/to/the/sdk && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(hosts C)
set(CMAKE_C_STANDARD 11)

find_package(throng REQUIRED)

add_executable(crossing crossing.c)
target_link_libraries(crossing PRIVATE throng::throng)

# Windows looks for a DLL beside the program.
if(WIN32)
  add_custom_command(TARGET crossing POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:throng::throng> $<TARGET_FILE_DIR:crossing> VERBATIM)
endif()
