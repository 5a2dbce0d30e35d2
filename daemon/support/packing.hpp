#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

// Values as bytes, for this process alone to read back: it is no stored format.
namespace stackvend {

template <class T>
concept PlainValue = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class Packer {
 public:
  void operator()(PlainValue auto value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
  void operator()(std::string_view text) {
    count(text.size());
    bytes += text;
  }
  template <class T>
  void operator()(const std::optional<T>& value) {
    (*this)(value.has_value());
    if (value) (*this)(*value);
  }
  template <class First, class Second>
  void operator()(const std::pair<First, Second>& pair) {
    (*this)(pair.first);
    (*this)(pair.second);
  }
  template <class T>
  void operator()(const std::vector<T>& values) {
    count(values.size());
    for (const T& value : values) (*this)(value);
  }

  std::string bytes;

 private:
  // Seven bits to a byte, as most counts are small.
  void count(std::size_t number) {
    for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
    bytes += static_cast<char>(number);
  }
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  bool done() const { return rest_.empty(); }

  void operator()(PlainValue auto& value) { take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value); }
  void operator()(std::string_view& text) { text = take(count()); }
  void operator()(std::string& text) { text = take(count()); }
  template <class T>
  void operator()(std::optional<T>& value) {
    bool present = false;
    (*this)(present);
    value.reset();
    if (present) (*this)(value.emplace());
  }
  template <class First, class Second>
  void operator()(std::pair<First, Second>& pair) {
    (*this)(pair.first);
    (*this)(pair.second);
  }
  template <class T>
  void operator()(std::vector<T>& values) {
    values.resize(count());
    for (T& value : values) (*this)(value);
  }

 private:
  std::string_view take(std::size_t size) { return std::exchange(rest_, rest_.substr(size)).substr(0, size); }

  std::size_t count() {
    std::size_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1).front());
      number |= std::size_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return number;
    }
  }

  std::string_view rest_;
};

}  // namespace stackvend
