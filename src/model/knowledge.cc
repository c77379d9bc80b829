#include "model/knowledge.h"

#include <yaml-cpp/yaml.h>

#include "support/hash_map.h"
#include "support/lists.h"
#include "support/resources.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Strings = std::vector<std::string>;

YAML::Node Load(const std::string& name) {
  return YAML::Load(std::string(ResourceText("yaml/" + name)));
}

template <typename Mapped>
Table<Mapped> ReadTable(const YAML::Node& node) {
  Table<Mapped> table;
  for (const auto& item : node) table[item.first.as<std::string>()] = item.second.as<Mapped>();
  return table;
}

// The enumerator at the position of `name`.
template <typename Enum>
Enum Named(const std::string& name, const Strings& names) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

Layout ReadLayout(const YAML::Node& node, const YAML::Node& families) {
  const auto folder = node["folder"].as<std::string>();
  auto path = [&](const std::string& name) {
    if (name.empty()) return std::string_view();
    return Intern(name[0] == '/' ? name.substr(1) : folder + "/" + name);
  };
  Layout layout{node["name"].as<std::string>(), Map(node["markers"].as<Strings>(), path),
                path(node["compat"].as<std::string>("")), path(node["version"].as<std::string>("")),
                Map(node["exclude"].as<Strings>(Strings()), path)};
  for (const Strings& row : node["files"].as<std::vector<Strings>>()) {
    const YAML::Node traits = families[row[0]];
    Family family{row[0],
                  0,
                  traits["namespace"].as<std::string>(""),
                  traits["overrides"].as<bool>(false),
                  path(row[1]),
                  path(row.size() > 2 ? row[2] : "")};
    for (const std::string& feed : traits["feeds"].as<Strings>()) {
      family.feeds |= 1 << Named<int>(feed, {"static", "dygraph", "pir"});
    }
    layout.families.push_back(family);
  }
  return layout;
}

using RolePatterns = std::vector<std::pair<Pattern, FileRole>>;

struct SourceTable {
  Strings roots;
  RolePatterns roles;
  Strings cpp_suffixes;
  RolePatterns cpp_roles;
  Table<Strings> features;
};

RolePatterns ReadRoles(const YAML::Node& node) {
  RolePatterns patterns;
  for (const Strings& row : node.as<std::vector<Strings>>()) {
    const auto role = Named<FileRole>(row[0], {"none", "settings", "packaging", "generator",
                                               "cmake", "test", "operator", "kernel"});
    for (size_t i = 1; i < row.size(); ++i) patterns.emplace_back(row[i], role);
  }
  return patterns;
}

const SourceTable& Sources() {
  static const SourceTable kSources = [] {
    const YAML::Node node = Load("sources.yaml");
    return SourceTable{node["roots"].as<Strings>(), ReadRoles(node["roles"]),
                       node["cpp_suffixes"].as<Strings>(), ReadRoles(node["cpp_roles"]),
                       ReadTable<Strings>(node["generator_features"])};
  }();
  return kSources;
}

FileRole YamlRole(std::string_view path) {
  for (const Layout& layout : Layouts()) {
    if (path == layout.compat) return FileRole::kCompat;
    if (path == layout.version) return FileRole::kVersion;
    if (Has(layout.exclude, path)) return FileRole::kExclude;
    if (Has(layout.families, path, &Family::forward_file)) return FileRole::kForward;
    if (Has(layout.families, path, &Family::backward_file)) return FileRole::kBackward;
  }
  return FileRole::kNone;
}

}  // namespace

const std::vector<Layout>& Layouts() {
  static const std::vector<Layout> kLayouts = [] {
    const YAML::Node node = Load("layouts.yaml");
    std::vector<Layout> layouts;
    for (const auto& item : node["layouts"]) layouts.push_back(ReadLayout(item, node["families"]));
    return layouts;
  }();
  return kLayouts;
}

const Strings& SourceRoots() { return Sources().roots; }

const Table<Strings>& GeneratorFeatures() { return Sources().features; }

FileRole RoleOf(std::string_view path) {
  const SourceTable& sources = Sources();
  for (const auto& [pattern, role] : sources.roles) {
    if (pattern.Matches(path)) return role;
  }
  if (path.ends_with(".yaml")) return YamlRole(path);
  if (!Has(sources.cpp_suffixes, path.substr(std::min(path.rfind('.'), path.size())))) {
    return FileRole::kNone;
  }
  for (const auto& [pattern, role] : sources.cpp_roles) {
    if (pattern.Matches(path)) return role;
  }
  return FileRole::kOtherCpp;
}

bool MacroTable::IsUnrelated(std::string_view name) const {
  return std::ranges::any_of(unrelated,
                             [&](const Pattern& pattern) { return pattern.Matches(name); });
}

const MacroTable& Macros() {
  static const MacroTable kMacros = [] {
    const YAML::Node node = Load("macros.yaml");
    MacroTable table{
        {},
        Map(node["unrelated"].as<Strings>(), [](const std::string& text) { return Pattern(text); }),
        node["attributes"].as<Strings>()};
    for (const auto& item : node["registrations"]) {
      table.registrations[item.first.as<std::string>()] = {
          Named<Registration::Kind>(
              item.second["kind"].as<std::string>(),
              {"operator", "kernel", "struct_kernel", "fluid_kernel", "mapping", "base_kernel_name",
               "infer_shape", "inplace", "no_need_buffer", "version", "use", "kernel_use"}),
          item.second["insert"].as<std::string>("")};
    }
    return table;
  }();
  return kMacros;
}

const TypeTable& Types() {
  static const TypeTable kTypes = [] {
    const YAML::Node node = Load("types.yaml");
    return TypeTable{ReadTable<std::string>(node["attributes"]),
                     ReadTable<std::string>(node["synonyms"]),
                     ReadTable<std::string>(node["tensors"]),
                     Map(node["dtypes"].as<std::vector<Strings>>(),
                         [](const Strings& row) {
                           return Dtype{row[0], row[1], std::stoi(row[2]), row[3]};
                         }),
                     node["framework_attributes"].as<Strings>()};
  }();
  return kTypes;
}

std::string BareType(std::string_view cpp_type) {
  std::string type;
  for (size_t i = 0; i < cpp_type.size();) {
    size_t end = i;
    while (end < cpp_type.size() && IsWordChar(cpp_type[end])) ++end;
    const std::string_view word = cpp_type.substr(i, end - i);
    if (word.empty()) {
      if (std::string_view(" &:").find(cpp_type[i]) == std::string_view::npos) type += cpp_type[i];
      ++end;
    } else if (word != "const" && word != "typename" && !cpp_type.substr(end).starts_with("::")) {
      if (!type.empty() && IsWordChar(type.back())) type += ' ';
      type += word;
    }
    i = end;
  }
  return type;
}

std::string YamlType(std::string_view cpp_type) {
  std::string type = BareType(cpp_type);
  if (type.starts_with("vector<") && type.ends_with(">") && type.rfind('<') == type.find('<')) {
    return YamlType(type.substr(7, type.size() - 8)) + "[]";
  }
  const std::string& synonym = Lookup(Types().synonyms, type);
  return synonym.empty() ? type : synonym;
}

const Dtype* DtypeOf(std::string_view cpp_type) {
  // Thousands of registrations spell the same few types.
  thread_local HashMap<std::string_view, const Dtype*> known;
  if (const auto found = known.find(cpp_type); found != known.end()) return found->second;
  return known[Intern(cpp_type)] = Find(Types().dtypes, YamlType(cpp_type), &Dtype::cpp);
}

}  // namespace opmigrate
