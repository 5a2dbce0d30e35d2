#include <format>

#include "render/base/text.hpp"
#include "render/kinds/private_networks/token_series.hpp"
#include "render/kit/product.hpp"
#include "render/kit/tokens.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace pdc {
namespace {

using namespace std::chrono_literals;

struct Profile {
  std::string region;
};

const Section<Profile>& profile_section() {
  using namespace field;
  static const Section<Profile> section{
      {.shape = PolicySection::Shape::NamedList,
       .field = list("pdcProfiles", "Where private networks may be made.",
                     object({nonempty("name", "What a request gives as spec.profile.").required(),
                             nonempty("region", "It must be the stack's.").required().into(&Profile::region)}))
                    .unique_by("name")}};
  return section;
}

struct Network {
  std::string name;

  auto operator<=>(const Network&) const = default;
};

struct Source {
  std::string name;
  std::string network;
  std::optional<std::string> url;
  Json fields = Json::object();
};

struct PrivateNetworks {
  std::string profile_name;
  std::vector<Network> networks;
  std::string written_lifetime;
  std::vector<Source> sources;
  std::string region;
  std::optional<ProductHost> host;

  std::chrono::seconds lifetime() const {
    return floor<std::chrono::seconds>(parse_duration(written_lifetime).value_or(1h));
  }

  void render(Rendering& out) const {
    const Gate stack = out.require_references();
    const Gate open = stack && Gate::holding(stack.name, host.has_value(), {"its stack to be accepted"});
    for (const Network& network : networks) render_network(network.name, open, out);
  }

  void render_network(const std::string& name, const Gate& open, Rendering& out) const {
    const std::string hash = short_hash(name), full_name = out.name() + "-" + name, title = out.name() + " " + name;
    const Child network = out.following_id({"network-" + hash, &types::kPrivateNetwork, out.name() + "-pdc-" + hash});
    if (host) out.claim(access_policy_claim(full_name, host->organization_provider, region));
    out.want(network, open, [&] {
      return managed(host->organization_provider, {{"name", full_name},
                                                   {"displayName", "PDC " + title},
                                                   {"region", region},
                                                   {"cloudStackRef", {{"name", out.stack()}}}});
    });

    TokenSeries series(network, hash, lifetime(), out);
    const auto id =
        out.known("pdc id of " + name, out.look(network).fact(types::kPrivateNetwork.network_id), series.network_id());
    const Gate identified = Gate::on_id("network created", network, id.has_value());
    // A tunnel must not die because some other part of its stack is not Ready.
    const bool goes_on = series.has_begun() && host && out.referred(kStackKind).stands;
    const Gate renews = (goes_on ? Gate() : open.as_holding()) && identified;
    const std::vector<NetworkToken> tokens = series.advance(renews.open());
    for (const NetworkToken& token : tokens)
      out.want(token.child, renews, [&] {
        return writing_to(token.child.secret, managed(host->organization_provider,
                                                      {{"name", std::format("{}-token-{}", full_name, token.window)},
                                                       {"displayName", "PDC token " + title},
                                                       {"region", region},
                                                       {"pdcNetworkId", *id},
                                                       {"expiresAt", format_time(token.expiry)}}));
      });
    show_network(name, tokens, series, out);

    for (const Source& source : sources)
      if (source.network == name) render_source(source, id, open && identified, out);
  }

  static void show_network(const std::string& name, const std::vector<NetworkToken>& tokens, const TokenSeries& series,
                           Rendering& out) {
    Json shown = {{"name", name}};
    for (const NetworkToken& token : tokens)
      if (out.look(token.child).ready())
        shown.update({{"secret", token.child.secret}, {"expiresAt", format_time(token.expiry)}});
    if (series.has_begun()) shown["nextTokenAt"] = format_time(series.next_renewal());
    out.show("networks").push_back(std::move(shown));
  }

  static void render_source(const Source& source, const std::optional<std::string>& network_id, const Gate& gate,
                            Rendering& out) {
    const std::string hash = short_hash(out.name() + ":" + source.name), uid = "pdc-" + hash;
    out.claim(datasource_claim("UID", uid, out.stack()));
    out.claim(datasource_claim("name", source.name, out.stack()));
    out.want({"datasource-" + hash, &types::kDataSource, out.name() + "-datasource-" + hash, uid}, gate, [&] {
      Json fields = source.fields;
      fields.update({{"uid", uid}, {"privateDataSourceConnectNetworkId", *network_id}});
      return managed(out.stack(), std::move(fields));
    });
  }
};

// Each renewal is a commit and a sync.
Complaint check_token_life(const std::string& written) {
  return parse_duration(written).value_or(0s) >= 1h ? std::nullopt : Complaint("must be at least 1h");
}

void check_changes(const PrivateNetworks& request, const PrivateNetworks& accepted, const Admission& in) {
  if (!std::ranges::is_permutation(request.networks, accepted.networks))
    in.findings.error("Immutable", "spec.networks", "cannot gain or lose a network",
                      "Put it back as it was. Another network takes a new request.");
  // Or a lowered ceiling would refuse it for good.
  const bool must_shorten =
      in.policy.valid_value(token_lifetime_section()).value_or(accepted.lifetime()) < accepted.lifetime();
  if (request.written_lifetime != accepted.written_lifetime && !must_shorten)
    in.findings.error("Immutable", "spec.token.expiresAfter",
                      "cannot change; it was accepted as " + in_quotes(accepted.written_lifetime),
                      "Put it back as it was.");
  for (std::size_t i = 0; i < request.sources.size(); ++i)
    for (const Source& before : accepted.sources)
      if (before.name == request.sources[i].name && before.url && !request.sources[i].url)
        warn_of_unset_field(std::format("spec.datasources[{}]", i), "url", in.findings);
}

Renderer admit(const Admission& in) {
  auto request = in.spec.as<PrivateNetworks>();
  request.host = admit_host(in);
  if (in.id.name.find('.') != std::string::npos)
    in.findings.error("InvalidValue", "metadata.name", "has a dot, which the name of a network cannot have",
                      "Use a hyphen.");
  if (const auto profile =
          in.policy.required_entry(profile_section(), request.profile_name, in.findings, "spec.profile")) {
    request.region = profile->region;
    if (request.host && request.host->stack.region != request.region)
      in.findings.error("RegionMismatch", "spec.profile",
                        "is for " + request.region + ", and the stack is in " + request.host->stack.region,
                        "Choose a profile for the stack's region.");
  }
  require_within_ceiling(request.lifetime(), "spec.token.expiresAfter", in.policy, in.findings);
  if (request.lifetime() <= 4h && !in.findings.failed_at("spec.token"))
    in.findings.warn("ShortRotationWindow", "spec.token.expiresAfter",
                     "leaves the agent " + format_duration(request.lifetime() / 2) + " to take up each new token",
                     "Ask for more than 4h.");
  for (std::size_t i = 0; i < request.sources.size(); ++i)
    if (std::ranges::count(request.networks, request.sources[i].network, &Network::name) == 0)
      in.findings.error("UnknownReference", std::format("spec.datasources[{}].network", i), "is not among networks",
                        "Name one of them.");
  if (in.accepted) check_changes(request, in.accepted->as<PrivateNetworks>(), in);
  return request;
}

Field schema() {
  using namespace field;
  const auto network_name = [](const char* name, const char* description) {
    return text(name, description)
        .between(1, 40)
        .matching("^[a-z0-9]([-_a-z0-9]*[a-z0-9])?$", "lower-case letters, digits, and inner hyphens and underscores")
        .required();
  };
  return object(
      "spec", "Private Data Source Connect networks, with their agents' tokens and their datasources.",
      {stack_ref(),
       short_name("profile", "An entry of the policy's pdcProfiles.")
           .required()
           .immutable()
           .into(&PrivateNetworks::profile_name),
       list(
           "networks", "None can be added or removed later.",
           object({network_name("name", "Grafana has it after the request's name and a hyphen.").into(&Network::name)}))
           .between(1, 20)
           .unique_by("name")
           .required()
           .into(&PrivateNetworks::networks),
       object("token", "Each network's token.",
              {text("expiresAfter",
                    "From 1h to maximumTokenLifetime. A new token comes after each half. It can change only to fit a "
                    "lower ceiling.")
                   .matching("^[0-9]+[smh]$", "a number and s, m or h")
                   .checked(check_token_life)
                   .required()
                   .into(&PrivateNetworks::written_lifetime)})
           .required(),
       list("datasources", "What Grafana reaches through the networks. They have no credentials.",
            object(passing_on(
                &Source::fields,
                {text("name", "Another name makes another datasource.").between(1, 190).required().into(&Source::name),
                 datasource_type(), text("url", "Its address inside the network.").between(1, 2048).into(&Source::url)},
                {network_name("network", "One of networks.").into(&Source::network)})))
           .at_most(50)
           .unique_by("name")
           .into(&PrivateNetworks::sources)});
}

}  // namespace
}  // namespace pdc

Kind private_networks_kind() {
  return {.name = "GrafanaPDC",
          .spec = pdc::schema(),
          .policy = {&pdc::profile_section(), &token_lifetime_section(), &organization_section()},
          .admit = pdc::admit};
}

}  // namespace stackvend
