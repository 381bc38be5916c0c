// AAI keeps its settings, map and statistics in globals. Each team therefore loads its own copy of the
// library.
#pragma once

#include <filesystem>
#include <string>

namespace cbr {

std::filesystem::path shimFolder();

class PrivateLibrary {
 public:
  // `name` is a file beside the shim's own library.
  explicit PrivateLibrary(const std::string& name);
  ~PrivateLibrary();
  PrivateLibrary(const PrivateLibrary&) = delete;
  PrivateLibrary& operator=(const PrivateLibrary&) = delete;

  void* symbol(const char* name) const;

 private:
  void* handle_;
};

}  // namespace cbr
