#pragma once

#include <cereal/cereal.hpp>
#include <cstring>
#include <string>
#include <string_view>

// cereal's binary archives, on memory: its own make a virtual call to a stream for every field.
namespace opmigrate {

class ByteWriter : public cereal::OutputArchive<ByteWriter, cereal::AllowEmptyClassElision> {
 public:
  ByteWriter() : OutputArchive(this) {}
  void Put(const void* data, size_t size) { bytes.append(static_cast<const char*>(data), size); }

  std::string bytes;
};

// It trusts its bytes, which the cache has checked against their hash.
class ByteReader : public cereal::InputArchive<ByteReader, cereal::AllowEmptyClassElision> {
 public:
  explicit ByteReader(std::string_view bytes) : InputArchive(this), next(bytes.data()) {}
  void Get(void* data, size_t size) {
    std::copy_n(std::exchange(next, next + size), size, static_cast<char*>(data));
  }

  const char* next;
};

template <typename Number>
requires std::is_arithmetic_v<Number>
void save(ByteWriter& archive, const Number& number) { archive.Put(&number, sizeof number); }

template <typename Number>
requires std::is_arithmetic_v<Number>
void load(ByteReader& archive, Number& number) { archive.Get(&number, sizeof number); }

template <typename Data>
void save(ByteWriter& archive, const cereal::BinaryData<Data>& data) {
  archive.Put(data.data, data.size);
}

template <typename Data>
void load(ByteReader& archive, cereal::BinaryData<Data>& data) {
  archive.Get(data.data, data.size);
}

template <typename Size>
void save(ByteWriter& archive, const cereal::SizeTag<Size>& tag) {
  archive(static_cast<uint32_t>(tag.size));
}

template <typename Size>
void load(ByteReader& archive, cereal::SizeTag<Size>& tag) {
  uint32_t size = 0;
  archive(size);
  tag.size = size;
}

template <typename Archive, typename Item>
void serialize(Archive& archive, cereal::NameValuePair<Item>& pair) {
  archive(pair.value);
}

inline void save(ByteWriter& archive, const std::string_view& text) {
  archive(static_cast<uint32_t>(text.size()));
  archive.Put(text.data(), text.size());
}

// The view points into the archive's bytes.
inline void load(ByteReader& archive, std::string_view& text) {
  uint32_t size = 0;
  archive(size);
  text = {std::exchange(archive.next, archive.next + size), size};
}

// cereal's own would fill the string twice.
inline void load(ByteReader& archive, std::string& text) {
  std::string_view view;
  archive(view);
  text = view;
}

}  // namespace opmigrate

CEREAL_SETUP_ARCHIVE_TRAITS(opmigrate::ByteReader, opmigrate::ByteWriter)
