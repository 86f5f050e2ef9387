// What the system gives a running program: its arguments, its environment and its standard streams.
// Text is UTF-8 on every system.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace ccs {

// Takes those of main, and leaves out the program's name. On Windows, whose shells do not, it also
// expands * and ?.
std::vector<std::string> program_arguments(int argc, const char* const* argv);

// Of the running program's own file. Empty if the system does not tell.
std::string program_path();

// Makes it the current folder. False if that fails.
bool change_folder(const std::string& path);

// Empty if it is not set.
std::string environment_variable(const char* name);

// For a command to call first. The standard streams then pass bytes unchanged, and a closed pipe or
// a limit on file size fails the write instead of ending the process.
void prepare_standard_streams();

// Whether the stream is a terminal that understands escape sequences.
bool is_terminal(std::FILE* stream);

// Whether the stream is any terminal.
bool is_console(std::FILE* stream);

// Whether the path leads to where standard output goes, as /dev/stdout does.
bool leads_to_standard_output(const std::string& path);

// As fwrite, but a console shows the text whatever its code page. errno has a failure's cause.
bool write_to_stream(std::FILE* stream, std::string_view bytes);

// Writes to /tmp/perf-PID.map, where Linux's perf looks for the names of generated code.
void append_to_perf_map(std::string_view line);

}  // namespace ccs
