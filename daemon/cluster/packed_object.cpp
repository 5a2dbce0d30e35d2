#include "daemon/cluster/packed_object.hpp"

#include <algorithm>
#include <array>

#include "daemon/support/packing.hpp"

namespace stackvend::cluster {
namespace {

// Serves both directions. With the bindings, a member that is added and not listed here fails to compile.
void object_members(auto& code, auto& object, auto& created_seconds) {
  auto& [uid, generation, created, terminating, labelled, finalizers, ready, synced, async, facts, fingerprint] =
      object;
  code(labelled);
  code(uid);
  code(generation);
  code(created_seconds);
  code(terminating);
  code(finalizers);
  for (auto* condition : {&ready, &synced, &async}) {
    auto& [status, observed_generation, reason] = *condition;
    code(status);
    code(observed_generation);
    code(reason);
  }
  code(facts);
  code(fingerprint);
}

// What nearly every object has is packed as one control character.
constexpr std::array<std::string_view, 7> kCommonWords{"Available",
                                                       "ReconcileSuccess",
                                                       "Success",
                                                       "Finished",
                                                       "SecretSynced",
                                                       "finalizer.managedresource.crossplane.io",
                                                       "pushsecret.externalsecrets.io/finalizer"};

// Its own inverse.
void swap_common_words(ObservedObject& object) {
  const auto swap = [](std::string& word) {
    if (word.size() == 1 && static_cast<unsigned char>(word[0]) < kCommonWords.size())
      word = kCommonWords.at(static_cast<unsigned char>(word[0]));
    else if (const auto* common = std::ranges::find(kCommonWords, word); common != kCommonWords.end())
      word = std::string(1, static_cast<char>(common - kCommonWords.begin()));
  };
  std::ranges::for_each(object.finalizers, swap);
  for (Condition* condition : {&object.ready, &object.synced, &object.async}) swap(condition->reason);
}

Unpacker after_place(std::string_view bytes) {
  Unpacker unpacker(bytes);
  PackedObject::Place skipped;
  unpacker(skipped);
  return unpacker;
}

}  // namespace

PackedObject::PackedObject(const ParsedObject& item) {
  Packer packer;
  packer(Place(item.key.namespace_, item.key.name));
  std::optional<Time::rep> created;
  if (item.object.created) created = item.object.created->time_since_epoch().count();
  ObservedObject object = item.object;
  swap_common_words(object);
  object_members(packer, object, created);
  size_ = packer.bytes.size();
  auto block = std::make_shared<char[]>(size_);  // NOLINT(*-avoid-c-arrays)
  std::ranges::copy(packer.bytes, block.get());
  bytes_ = std::move(block);
}

PackedObject::Place PackedObject::place() const {
  Unpacker unpacker(bytes());
  Place place;
  unpacker(place);
  return place;
}

bool PackedObject::labelled() const {
  bool labelled = false;
  after_place(bytes())(labelled);
  return labelled;
}

ObservedObject PackedObject::unpack() const {
  Unpacker unpacker = after_place(bytes());
  ObservedObject object;
  std::optional<Time::rep> created;
  object_members(unpacker, object, created);
  swap_common_words(object);
  if (created) object.created = Time(Time::duration(*created));
  return object;
}

}  // namespace stackvend::cluster
