#include <absl/strings/str_replace.h>

#include <format>

#include "render/base/text.hpp"
#include "render/kit/stack.hpp"
#include "render/provider/types.hpp"

namespace stackvend {
namespace {

constexpr std::size_t kMostItemsShown = 1000;

// Something that a stack holds, or that a request declares.
struct InventoryItem {
  std::string api_version, kind, name, external_name, email, login;

  bool is_user() const { return kind == types::kOrganizationUser.kind; }
  std::string query() const { return email.empty() ? "login:" + login : "email:" + email; }
  std::string order() const { return join({api_version, kind, external_name, name}, "/"); }

  bool declares(const InventoryItem& item) const {
    if (kind != item.kind || absl::StrReplaceAll(api_version, {{".m.", ".o."}}) != item.api_version) return false;
    // A Folder's external name has the organization before its UID.
    if (!external_name.empty())
      return item.external_name == external_name ||
             (matches(external_name, "^[0-9]+:") &&
              item.external_name == external_name.substr(external_name.find(':') + 1));
    const auto is_same = [&](auto member) { return !(this->*member).empty() && this->*member == item.*member; };
    return is_same(&InventoryItem::name) || is_same(&InventoryItem::email) || is_same(&InventoryItem::login);
  }
};

Json listing(std::vector<InventoryItem> items) {
  std::ranges::stable_sort(items, {}, &InventoryItem::order);
  items.resize(std::min(items.size(), kMostItemsShown));
  Json all = Json::array();
  for (const InventoryItem& item : items) {
    Json::object_t shown = {{"apiVersion", item.api_version},     {"kind", item.kind},   {"name", item.name},
                            {"externalName", item.external_name}, {"email", item.email}, {"login", item.login}};
    std::erase_if(shown, [](const auto& member) { return member.second == Json(""); });
    all.push_back(std::move(shown));
  }
  return all;
}

// What it observes goes into status alone, and never into the ledger.
struct StackInventory {
  std::vector<InventoryItem> declared;

  struct Found {
    std::vector<InventoryItem> items;
    // Listing these needs credentials that no Grafana Cloud stack gives its ProviderConfig.
    std::set<std::string> unavailable = {"Probe", "User"};
  };

  void render(Rendering& out) const {
    const Gate open = out.require_references();
    Found found;
    const auto list = [&](const char* logical_name, const auto& type, const char* kind) {
      const Child child = child_named(type, logical_name, out);
      out.want(child, open, [&] { return looked_up(out.stack()); });
      const Lookup seen = out.look(child);
      const std::optional<Rows> rows = rows_of(seen, type.items);
      // Where the elements are objects, the provider leaves out a list that is empty.
      const bool has_objects = child.type == &types::kFolderSet || child.type == &types::kDashboardSet;
      if (!seen.ready() || (!rows && !has_objects))
        found.unavailable.insert(kind);
      else
        add_rows(rows.value_or(Rows()), {type.api_version(), kind}, found);
    };
    list("folders", types::kFolderSet, "Folder");
    list("dashboards", types::kDashboardSet, "Dashboard");
    list("teams", types::kTeamSet, "Team");
    list("library-panels", types::kPanelSet, "LibraryPanel");
    list("collectors", types::kCollectorSet, "Collector");
    for (std::size_t i = 0; i < declared.size(); ++i)
      if (declared[i].is_user()) find_user(i, open, found, out);

    std::vector<InventoryItem> managed, unmanaged;
    for (InventoryItem& item : found.items)
      (std::ranges::any_of(declared, [&](const InventoryItem& each) { return each.declares(item); }) ? managed
                                                                                                     : unmanaged)
          .push_back(std::move(item));
    out.show("totals") = {{"observedAndManaged", managed.size()}, {"observedButUnmanaged", unmanaged.size()}};
    out.show("observedAndManaged") = listing(std::move(managed));
    out.show("observedButUnmanaged") = listing(std::move(unmanaged));
    out.show("unavailable") = found.unavailable;
  }

  // A row is one string, or a UID, an ID and a title.
  static void add_rows(const Rows& rows, InventoryItem item, Found& found) {
    for (const std::vector<std::string>& row : rows) {
      item.external_name = row.front().empty() ? row.at(row.size() / 2) : row.front();
      item.name = row.back().empty() ? row.front() : row.back();
      if (!item.name.empty() || !item.external_name.empty()) found.items.push_back(item);
    }
  }

  void find_user(std::size_t index, const Gate& open, Found& found, Rendering& out) const {
    const auto& type = types::kOrganizationUser;
    const InventoryItem& user = declared[index];
    Child child = child_named(type, "organization-user-" + short_hash(user.query()), out);
    child.optional = child.may_be_unsynced = true;
    out.want(child, open, [&] {
      return looked_up(out.stack(), user.email.empty() ? Json{{"login", user.login}} : Json{{"email", user.email}});
    });
    const Lookup seen = out.look(child);
    if (seen.present() && seen.object->synced.status == Truth::False)
      out.findings().warn("UserNotFound", std::format("spec.declared[{}]", index),
                          "the look-up of " + in_quotes(user.query()) + " fails",
                          "Correct it or remove it: the stack may have no such user.");
    const std::string login = seen.fact(type.login).value_or(""), email = seen.fact(type.email).value_or("");
    if (const auto id = seen.fact(type.user_id); id && seen.ready())
      found.items.push_back({type.api_version(), type.kind, login.empty() ? email : login, *id, email, login});
    else
      found.unavailable.insert(type.kind);
  }
};

Renderer admit_inventory(const Admission& in) {
  auto inventory = in.spec.as<StackInventory>();
  std::set<std::string> queries;
  for (std::size_t i = 0; i < inventory.declared.size(); ++i) {
    const InventoryItem& item = inventory.declared[i];
    const std::string path = std::format("spec.declared[{}]", i);
    if ((item.email + item.login + (item.is_user() ? "" : item.name + item.external_name)).empty())
      in.findings.error("MissingField", path, "names nothing",
                        item.is_user() ? "Give email or login." : "Give name, externalName, email or login.");
    else if (item.is_user() && !queries.insert(item.query()).second)
      in.findings.error("Repeated", path, "names the same user as an earlier element", "Keep one of them.");
  }
  in.details["declared"] = listing(inventory.declared);
  return inventory;
}

}  // namespace

Kind stack_inventory_kind() {
  using namespace field;
  return {
      .name = "GrafanaStackInventory",
      .spec = object("spec", "Lists what a stack holds, by whether this request declares it. It changes nothing.",
                     {stack_ref(),
                      list("declared", "What is known to be managed.",
                           object({text("apiVersion", "Such as oss.grafana.m.crossplane.io/v1alpha1.")
                                       .between(1, 253)
                                       .required()
                                       .into(&InventoryItem::api_version),
                                   text("kind", "Folder, Dashboard, Team, LibraryPanel, Collector or OrganizationUser.")
                                       .between(1, 63)
                                       .required()
                                       .into(&InventoryItem::kind),
                                   text("name", "Its title or name.").at_most(253).into(&InventoryItem::name),
                                   text("externalName", "Its UID. If given, nothing else is compared.")
                                       .at_most(253)
                                       .into(&InventoryItem::external_name),
                                   text("email", "Of a user.").at_most(254).into(&InventoryItem::email),
                                   text("login", "Of a user.").at_most(254).into(&InventoryItem::login)}))
                          .at_most(500)
                          .into(&StackInventory::declared)}),
      .admit = admit_inventory};
}

}  // namespace stackvend
