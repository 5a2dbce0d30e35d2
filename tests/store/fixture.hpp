#pragma once

#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "store/store.hpp"

namespace stackvend::store::testing {

inline constexpr Time noon = std::chrono::sys_days{std::chrono::year{2030} / 1 / 20} + std::chrono::hours{12};

class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "stackvend-store-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path database() const { return path_ / file_name; }

 private:
  std::filesystem::path path_;
};

// A store in a real file.
struct Fixture {
  ScratchFolder folder;
  Store store{folder.database()};
};

inline RequestId stack(const std::string& name) { return {"GrafanaCloudStackRequest", "vending", name}; }

inline RequestRow row(const std::string& name, const std::string& phase = "Ready", const std::string& message = "") {
  return {.id = stack(name),
          .phase = phase,
          .reason = "Reason",
          .message = message,
          .path = "enabled/" + name + "/stack.yaml",
          .document = nlohmann::json{{"name", name}, {"phase", phase}, {"message", message}}.dump()};
}

}  // namespace stackvend::store::testing
