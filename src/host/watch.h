#pragma once

#include <chrono>
#include <cstddef>

// What a live view needs of the system.
namespace gpuready {

// From now on, Ctrl-C and a request to terminate only cut `wait_unless_stopped` short.
void catch_stop_requests();
// False if a stop has been asked for.
bool wait_unless_stopped(std::chrono::milliseconds time);

// Of the terminal on stdout; 0 if it is not known.
std::size_t terminal_rows();

}  // namespace gpuready
