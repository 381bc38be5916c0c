#include "shim/private_library.hpp"

#include <dlfcn.h>
#include <sys/mman.h>

#include <fstream>
#include <stdexcept>

namespace cbr {

std::filesystem::path shimFolder() {
  Dl_info info{};
  dladdr(reinterpret_cast<void*>(&shimFolder), &info);
  return std::filesystem::path(info.dli_fname).parent_path();
}

PrivateLibrary::PrivateLibrary(const std::string& name) {
  const std::filesystem::path original = shimFolder() / name;
  std::ifstream source(original, std::ios::binary);
  if (!source) throw std::runtime_error(original.string() + " is missing; run `spring-cbr install` again");
  // The descriptor stays open: the loader knows a library by its path, so a number must not be used twice.
  const std::string copy = "/proc/self/fd/" + std::to_string(memfd_create(name.c_str(), MFD_CLOEXEC));
  std::ofstream(copy, std::ios::binary) << source.rdbuf();
  handle_ = dlopen(copy.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle_) throw std::runtime_error("cannot load " + original.string() + ": " + dlerror());
}

PrivateLibrary::~PrivateLibrary() { dlclose(handle_); }

void* PrivateLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (!address) throw std::runtime_error(std::string("the hosted AI's library has no ") + name);
  return address;
}

}  // namespace cbr
