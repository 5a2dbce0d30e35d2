#include "daemon/cluster/connection.hpp"

#include <arpa/inet.h>

#include <absl/strings/escaping.h>
#include <cstdlib>
#include <format>

#include "daemon/cluster/reader.hpp"
#include "gitsync/net/files.hpp"
#include "render/base/url.hpp"
#include "render/input/yaml/text_forms.hpp"

namespace stackvend::cluster {
namespace {

namespace fs = std::filesystem;

bool set_server(Connection& connection, const std::string& server) {
  const std::optional<Url> url = server.find_first_of("@?#") == std::string::npos ? parse_url(server) : std::nullopt;
  if (!url || (url->scheme != "https" && url->scheme != "http") || url->port == 0) return false;
  connection.server = server.substr(0, server.find_last_not_of('/') + 1);
  return true;
}

bool is_loopback(const std::string& server) {
  const std::string host = parse_url(server).value_or(Url()).host;
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) == 1) return ntohl(address.s_addr) >> 24U == 127;
  return host == "localhost" || host == "[::1]";
}

// A mapping in a kubeconfig. Its errors name the file and the field, and never a value.
class Section {
 public:
  Section(const fs::path& file, std::string place, const Json& value)
      : file_(file), place_(std::move(place)), value_(value) {
    if (!value.is_object() && !value.is_null()) fail("", "must be a mapping");
  }

  [[noreturn]] void fail(std::string_view key, std::string_view problem) const {
    const std::string field = field_name(key);
    throw ClusterSettingsError(
        std::format("kubeconfig {}: {} {}", file_.string(), field.empty() ? "the document" : field, problem));
  }

  // NOLINTNEXTLINE(readability-container-size-empty): to JSON, no string is empty()
  bool has(const char* key) const { return !member(key).is_null() && member(key) != ""; }
  Section section(const char* key) const { return {file_, field_name(key), member(key)}; }

  std::string text(const char* key) const {
    if (!has(key)) return "";
    if (!member(key).is_string()) fail(key, "must be a string; put it in quotes");
    return member(key).get<std::string>();
  }

  std::string required(const char* key) const {
    if (!has(key)) fail(key, "is missing");
    return text(key);
  }

  bool flag(const char* key) const {
    if (has(key) && !member(key).is_boolean()) fail(key, "must be true or false");
    return member(key) == true;
  }

  const Json& list(const char* key) const {
    if (!member(key).is_null() && !member(key).is_array()) fail(key, "must be a list");
    return member(key);
  }

  std::vector<Section> sections(const char* key) const {
    std::vector<Section> entries;
    for (const Json& entry : list(key))
      entries.emplace_back(file_, std::format("{}[{}]", field_name(key), entries.size()), entry);
    return entries;
  }

  Section named(const char* key, const std::string& name) const {
    for (const Section& entry : sections(key))
      if (entry.text("name") == name) return entry;
    fail(key, std::format("has no entry named \"{}\"", name));
  }

  // As for kubectl, a relative path starts at the kubeconfig's folder.
  fs::path path(const char* key) const { return fs::absolute(file_).parent_path() / text(key); }

  Material file(const char* key) const {
    if (!has(key)) return {};
    if (!net::read_text(path(key))) fail(key, std::format("names {}, which cannot be read", path(key).string()));
    return {.file = path(key)};
  }

  Material pem(const char* file_key) const {
    const std::string data_key = std::string(file_key) + "-data";
    if (!has(data_key.c_str())) return file(file_key);
    std::string decoded;
    if (!absl::Base64Unescape(text(data_key.c_str()), &decoded) || decoded.find("-----BEGIN") == std::string::npos)
      fail(data_key, "is not PEM in base64");
    return {.text = as_plain_text(decoded)};
  }

  // Ignoring one of these would connect in another way, or as someone else, than kubectl does.
  void refuse(std::initializer_list<const char*> keys, std::string_view remedy) const {
    for (const char* key : keys)
      if (has(key)) fail(key, std::format("is not supported; {}", remedy));
  }

 private:
  const Json& member(const char* key) const {
    static const Json missing;
    return value_.contains(key) ? value_.at(key) : missing;
  }
  std::string field_name(std::string_view key) const {
    return std::format("{}{}{}", place_, place_.empty() || key.empty() ? "" : ".", key);
  }

  const fs::path& file_;
  std::string place_;
  const Json& value_;
};

ExecPlugin read_plugin(const Section& exec) {
  ExecPlugin plugin{.api_version = exec.required("apiVersion"), .command = exec.required("command")};
  if (plugin.command.find('/') != std::string::npos) plugin.command = exec.path("command");
  if (exec.text("interactiveMode") == "Always") exec.fail("interactiveMode", "is Always, but a daemon has no terminal");
  plugin.wants_cluster_info = exec.flag("provideClusterInfo");
  for (const Json& argument : exec.list("args")) {
    if (!argument.is_string()) exec.fail("args", "must hold only strings; put them in quotes");
    plugin.arguments.push_back(argument.get<std::string>());
  }
  for (const Section& variable : exec.sections("env"))
    plugin.environment[variable.required("name")] = variable.text("value");
  return plugin;
}

void read_cluster(const Section& cluster, Connection& connection) {
  cluster.refuse({"tls-server-name"}, "name the API server by a name in its certificate");
  if (!set_server(connection, cluster.required("server")))
    cluster.fail("server", "must be a URL such as https://host:6443");
  connection.authority = cluster.pem("certificate-authority");
  if (cluster.has("proxy-url"))
    connection.proxy = {cluster.text("proxy-url"), "the kubeconfig's proxy-url"};
  else if (is_loopback(connection.server))
    connection.proxy.emplace();  // none, as for kubectl
  connection.verify = !cluster.flag("insecure-skip-tls-verify");
}

void read_user(const Section& user, Connection& connection) {
  user.refuse({"auth-provider", "username", "password", "as", "as-uid", "as-groups"},
              "use token, tokenFile, client-certificate or exec");
  connection.token = user.has("tokenFile") ? user.file("tokenFile") : Material{.text = user.text("token")};
  connection.certificate = user.pem("client-certificate");
  connection.key = user.pem("client-key");
  if (connection.certificate.given() != connection.key.given())
    user.fail("", "needs both client-certificate and client-key, or neither");
  if (user.has("exec")) connection.plugin = read_plugin(user.section("exec"));
  const bool in_clear = parse_url(connection.server).value_or(Url()).scheme == "http" &&
                        (!connection.proxy || !connection.proxy->address.empty());
  if (in_clear && (connection.token.given() || connection.plugin))
    user.fail("", "has a credential that would cross the network in clear; use an https server");
}

std::string environment(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

}  // namespace

std::optional<std::string> Material::read() const { return file.empty() ? text : net::read_text(file); }

Connection read_kubeconfig(const fs::path& file, const std::string& context) {
  const auto text = net::read_text(file);
  if (!text) throw ClusterSettingsError(std::format("kubeconfig {} cannot be read", file.string()));
  const PlainDocuments parsed = parse_yaml(*text, file.string());
  if (!parsed.errors.empty()) throw ClusterSettingsError("kubeconfig " + to_string(parsed.errors.front()));
  if (parsed.documents.size() != 1)
    throw ClusterSettingsError(std::format("kubeconfig {} must hold one document", file.string()));

  const Section config(file, "", parsed.documents.front());
  Connection connection{
      .source = "kubeconfig", .file = file, .context = context.empty() ? config.required("current-context") : context};
  const Section chosen = config.named("contexts", connection.context).section("context");
  read_cluster(config.named("clusters", chosen.required("cluster")).section("cluster"), connection);
  if (chosen.has("user")) read_user(config.named("users", chosen.text("user")).section("user"), connection);
  return connection;
}

std::optional<Connection> in_cluster_connection() {
  const std::string host = environment("KUBERNETES_SERVICE_HOST", "");
  if (host.empty()) return std::nullopt;
  const fs::path account =
      environment("STACKVEND_SERVICE_ACCOUNT_DIR", "/var/run/secrets/kubernetes.io/serviceaccount");
  std::error_code ignored;
  if (!fs::exists(account / "token", ignored)) return std::nullopt;

  // No proxy can reach a Service's address.
  Connection connection{.source = "in-cluster",
                        .proxy = net::Proxy(),
                        .authority = {.file = account / "ca.crt"},
                        .token = {.file = account / "token"}};
  const std::string address = host.find(':') == std::string::npos ? host : "[" + host + "]";
  if (!set_server(connection, std::format("https://{}:{}", address, environment("KUBERNETES_SERVICE_PORT", "443"))))
    throw ClusterSettingsError("KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT do not make an address");
  if (connection.authority.read().value_or("").empty())
    throw ClusterSettingsError(std::format("{} cannot be read", (account / "ca.crt").string()));
  return connection;
}

}  // namespace stackvend::cluster
