#include "render/kit/handover.hpp"

#include "render/model/fingerprint.hpp"
#include "render/provider/outside_type.hpp"

namespace stackvend {
namespace {

bool has_in_spec(const Lookup& seen, const std::string& pointer, const std::string& value) {
  Json part;
  part[Json::json_pointer(pointer)] = value;
  return seen.present() && !first_difference(part, *seen.object);
}

std::optional<Time> refreshed(const Lookup& seen) { return parse_time(seen.fact(Fact::RefreshTime).value_or("")); }

}  // namespace

std::optional<Time> expiry_of(const TokenState& state, const Lookup& token, int generation) {
  std::optional<Time> expiry = reported_expiry(token);
  if (!expiry && token.present() && token.object->created) expiry = *token.object->created + state.lifetime;
  return expiry && generation == state.newest ? std::max(expiry, state.lasts_until) : expiry;
}

Handover::Handover(Child first, const TokenLifetime& lifetime, Rendering& out)
    : first_(std::move(first)),
      out_(out),
      now_(out.surroundings().now),
      managed_(lifetime.overlap.has_value()),
      next_lifetime_(lifetime) {
  state_ = out_.remembered().token(first_.name).value_or(first_state());
  state_.kind = first_.type->kind;
  state_.overlap = lifetime.overlap.value_or(state_.overlap);
  for (int number = state_.oldest; number <= state_.newest; ++number) recall_lifetime(number);
}

// A request that has forgotten its token must not go back to a generation that is being revoked.
TokenState Handover::first_state() const {
  int number = 1;
  if (const Record* record = out_.surroundings().record)
    for (const ChildRecord& child : record->children)
      if (child.revoking)
        if (const auto [name, revoked] = generation_of(child.name); name == first_.name)
          number = std::max(number, revoked + 1);
  return {.name = first_.name, .oldest = number, .serving = number, .newest = number};
}

bool Handover::deletes_on_destroy(const Child& token) const {
  const TokenTerms& terms = out_.surroundings().tokens;
  return terms.revokes_retired || terms.leaked.contains(token.name);
}

// Called in the order of the generations, so that the state ends with the newest's.
void Handover::recall_lifetime(int number) {
  const Child token{.type = first_.type, .name = of_generation(first_.name, number)};
  const TokenLifetime& lifetime = lifetimes_[token.name] = minted_lifetime(token, out_).value_or(next_lifetime_);
  state_.lifetime = lifetime.lifetime;
  state_.window = lifetime.window;
}

std::vector<Child> Handover::advance(const Gate& gate, const Child& push, const Child* reader) {
  state_.may_start = managed_ && gate.open() && !out_.surroundings().tokens.armed;
  compare_clocks();
  start_if_due();
  if (state_.serving != state_.newest && is_sound(state_.newest)) {
    state_.serving = state_.newest;
    state_.pushed = state_.pushed_by = std::nullopt;
  }
  if (state_.oldest < state_.serving) note_push(push);
  retire_leaked();
  if (state_.serving != state_.newest) {
    report(name_of(generation(state_.newest)) + " to be Ready and Synced");
  } else if (state_.handing_over()) {
    if (!state_.pushed)
      out_.not_ready({false, "TokenNotPublished", name_of(serving()) + " is not yet published to the secret store."});
    if (const auto awaited = state_.pushed ? retirement_awaits(reader) : name_of(push) + " to push the new token") {
      report(*awaited);
    } else {
      state_.oldest = state_.newest;
      state_.cut_short.clear();
    }
  }
  if (!state_.handing_over()) state_.started = state_.pushed = state_.pushed_by = std::nullopt;
  if (managed_ || state_.newest > 1) out_.memory().set_token(state_);

  std::vector<Child> alive;
  for (int number = state_.oldest; number <= state_.newest; ++number) {
    if (state_.is_retired(number)) continue;
    const std::optional<Time> expiry = expiry_of(state_, out_.look(alive.emplace_back(generation(number))), number);
    const std::chrono::seconds window = lifetime_of(number).window;
    if (expiry && now_ < *expiry && (state_.may_start || state_.handing_over()))
      out_.wake_at(now_ < *expiry - window ? *expiry - window : *expiry);
    remember_lifetime(alive.back(), lifetime_of(number), out_);
  }
  if (state_.lifetime != next_lifetime_.lifetime)
    out_.findings().warn(
        "LifetimePending", "spec",
        "a token keeps the lifetime of " + format_duration(state_.lifetime) +
            " that it was minted with; its successor gets " + format_duration(next_lifetime_.lifetime),
        "Only a handover brings a successor: it needs tokenRotation.mode Managed, and rotateNow starts one at once.");
  return alive;
}

Child Handover::generation(int number) const {
  Child child = first_;
  child.logical_name = of_generation(child.logical_name, number);
  child.name = of_generation(child.name, number);
  child.secret = of_generation(child.secret, number);
  const std::optional<Time> expiry = expiry_of(state_, out_.look(child), number);
  const bool awaits_successor = (state_.may_start || number < state_.newest) && expiry &&
                                now_ >= *expiry - lifetime_of(number).window && now_ < *expiry;
  child.may_be_unsynced = number != state_.serving ? number < state_.newest : awaits_successor;
  return child;
}

bool Handover::is_due(int number) const {
  const Lookup seen = out_.look(generation(number));
  const std::optional<Time> expiry = expiry_of(state_, seen, number);
  return seen.ready() && expiry && now_ >= *expiry - state_.window;
}

// Its own expiry shows that it was minted.
bool Handover::is_sound(int number) const {
  const Lookup seen = out_.look(generation(number));
  return seen.ready() && seen.synced() && !seen.object->terminating && seen.object->async.status != Truth::False &&
         written_expiry(seen) && expiry_of(state_, seen, number) > now_;
}

void Handover::compare_clocks() {
  if (!state_.lasts_until) return;
  const Child newest = generation(state_.newest);
  const std::optional<Time> expiry = reported_expiry(out_.look(newest));
  if (!expiry) return;
  if (now_ < *expiry - state_.window)
    state_.lasts_until.reset();
  else if (now_ < *state_.lasts_until - state_.window)
    out_.findings().warn("ClockDisagrees", "spec",
                         name_of(newest) +
                             " was due for rotation as soon as it was made, so it is not replaced before " +
                             format_time(*state_.lasts_until - state_.window),
                         "Check this machine's clock. If that is right, the token expires at " + format_time(*expiry) +
                             ", sooner than was asked for: name it under tokenRotation.rotateNow in time.");
}

void Handover::start_if_due() {
  if (!state_.may_start) return;
  // A handover that outlasts its successor's window has its turn already.
  if (out_.surroundings().tokens.granted.contains(of_generation(first_.name, state_.newest)) ||
      (state_.handing_over() && is_due(state_.newest))) {
    recall_lifetime(++state_.newest);
    state_.lasts_until = now_ + state_.lifetime;
    state_.started = state_.started.value_or(now_);
    return;
  }
  const std::optional<Time> expiry = expiry_of(state_, out_.look(generation(state_.newest)), state_.newest);
  if (!expiry || now_ >= *expiry) return;
  const Time due = *expiry - state_.window;
  if (now_ >= due && !state_.handing_over())
    out_.details().handovers[serving().logical_name] = {"Queued", due, "", "its turn under maxConcurrent"};
}

void Handover::note_push(const Child& push) {
  const Lookup seen = out_.look(push);
  if (seen.presence == Presence::Unknown) return;
  if (!has_in_spec(seen, "/selector/secret/name", serving().secret) || !is_pushed(*seen.object)) {
    state_.pushed = state_.pushed_by = std::nullopt;
  } else if (!state_.pushed) {
    state_.pushed = now_;
    state_.pushed_by = refreshed(seen).value_or(now_);
  }
}

// The store has a later token, and nothing else is waited for.
void Handover::retire_leaked() {
  const TokenTerms& terms = out_.surroundings().tokens;
  if (!state_.pushed || terms.armed) return;
  for (int number = state_.oldest; number < state_.serving; ++number) {
    if (!terms.leaked.contains(of_generation(first_.name, number))) continue;
    state_.cut_short.insert(number);
    state_.last_leaked = std::max(state_.last_leaked, number);
  }
  while (state_.cut_short.erase(state_.oldest) > 0) ++state_.oldest;
}

std::optional<std::string> Handover::retirement_awaits(const Child* reader) const {
  const TokenTerms& terms = out_.surroundings().tokens;
  if (terms.held) return "the request to be accepted again";
  // A push that lies in the future was timed by a clock that was ahead.
  const Time pushed = *state_.pushed > now_ ? std::min(state_.pushed, state_.pushed_by).value_or(now_) : *state_.pushed;
  if (now_ < pushed + state_.overlap) {
    out_.wake_at(pushed + state_.overlap);
    return "the overlap to end at " + format_time(pushed + state_.overlap);
  }
  if (!is_sound(state_.serving)) return name_of(serving()) + " to be Ready and Synced";
  if (reader && out_.published(*reader)) {
    const Lookup seen = out_.look(*reader);
    if (!seen.ready() || refreshed(seen) <= state_.pushed_by) return name_of(*reader) + " to refresh";
  }
  if (const auto user = terms.oldest_users.find(first_.name);
      user != terms.oldest_users.end() && user->second.first < state_.serving)
    return "the installation of " + user->second.second + " to refer to the new Secret";
  // It stays, so that a deletion covers it.
  if (terms.armed) return "the stack to be disarmed";
  return std::nullopt;
}

void Handover::report(const std::string& awaited) {
  out_.details().handovers[generation(state_.oldest).logical_name] = {state_.step(), state_.started.value_or(now_),
                                                                      generation(state_.newest).name, awaited};
}

std::string bootstrap_secret(const Child& token, const Child& installation, const char* field, Rendering& out) {
  const int serving = out.referred(kStackKind).memory.token(token.name).value_or(TokenState()).serving;
  std::string secret = of_generation(token.secret, serving);
  const Lookup seen = out.look(installation);
  const bool moved = has_in_spec(seen, std::string("/forProvider/") + field + "/name", secret);
  const std::map<std::string, int> before = out.remembered().tokens_read();
  const bool lags = before.contains(token.name) && out.published(installation) && !moved;
  out.memory().set_token_read(token.name, lags ? before.at(token.name) : serving);
  if (serving > 1 && moved && seen.ready() && seen.object->generation > 1)
    out.show("bootstrapToken") =
        name_of(installation) +
        " was installed with an earlier token of the stack, as the provider cannot update an installation. To install "
        "again with the present one, delete that object, and Argo CD creates it anew.";
  return secret;
}

}  // namespace stackvend
