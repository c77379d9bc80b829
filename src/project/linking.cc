#include <fmt/format.h>

#include "project/evaluator.h"
#include "project/makers.h"
#include "project/project.h"
#include "project/signatures.h"
#include "project/workspace.h"
#include "project/yaml_schema.h"
#include "support/error.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/strings.h"

// How a Project is built from facts.
namespace opmigrate {
namespace {

const Layout& LayoutOf(const Snapshot& snapshot) {
  if (const Layout* layout = FindLayout(snapshot)) return *layout;
  throw Error(
      fmt::format("this version of the tree has no {}, nor the operator YAML of an earlier layout",
                  Layouts().front().markers.front()),
      "opmigrate reads Paddle from February 2022 on");
}

std::vector<SourceFile> WithFacts(Workspace& workspace, const Snapshot& snapshot) {
  const std::vector<const FileFacts*> facts = workspace.Facts(snapshot);
  std::vector<SourceFile> files;
  files.reserve(facts.size());
  for (size_t i = 0; i < facts.size(); ++i)
    files.push_back({snapshot.files[i].path, snapshot.files[i].role, facts[i]});
  return files;
}

// The generator applies repeated entries one after another.
void Merge(CompatEntry& into, const CompatEntry& later) {
  if (later.legacy.text != later.entry.name.text) into.legacy = later.legacy;
  if (!later.backward.empty()) into.backward = later.backward;
  if (!later.complex_promote.empty()) into.complex_promote = later.complex_promote;
  if (!later.extra_attributes.empty()) into.extra_attributes = later.extra_attributes;
  for (auto list : {&CompatEntry::inputs, &CompatEntry::outputs, &CompatEntry::attributes,
                    &CompatEntry::kernel_key_functions}) {
    (into.*list).insert((into.*list).begin(), (later.*list).begin(), (later.*list).end());
  }
  for (auto list : {&CompatEntry::extra_inputs, &CompatEntry::extra_outputs,
                    &CompatEntry::manual_signature, &CompatEntry::drop_empty_grad}) {
    Append(into.*list, later.*list);
  }
  into.tensor_attributes.insert(into.tensor_attributes.begin(), later.tensor_attributes.begin(),
                                later.tensor_attributes.end());
}

}  // namespace

Project::Project(Workspace& workspace, Snapshot snapshot)
    : workspace_(workspace),
      snapshot_(std::move(snapshot)),
      layout_(LayoutOf(snapshot_)),
      files_(WithFacts(workspace, snapshot_)),
      cpp_(files_) {
  for (const SourceFile& file : files_) {
    const FileFacts& facts = *file.facts;
    if (!facts.broken.empty() || !facts.unread.empty()) unread_files_.push_back(&file);
    Append(generator_features_, facts.build.generator_features);
    // The generator writes a VarTypeInference for the operators that it names.
    if (file.path.ends_with("/filters.py"))
      Append(var_type_names_, Map(facts.build.generator_words, &GeneratorWord::text));
    for (const Constant& constant : facts.cpp.constants) {
      if (constant.name.text != "deprecated_op_names") continue;
      retired_names_ = Map(EvaluateText(cpp_, constant.value, file.path).items, &Value::text);
    }
  }
  kernels_ = LinkKernels(cpp_);
  for (const Kernel& kernel : kernels_) kernels_by_name_[kernel.name].push_back(&kernel);
  hand_written_ = LinkHandWritten(cpp_);
  for (const HandWritten& op : hand_written_) hand_written_by_name_.emplace(op.schema.name, &op);
  for (const Registration* rename : cpp_.All(Registration::Kind::kBaseKernelName)) {
    if (hand_written_by_name_.contains(rename->Name().text))
      legacy_by_kernel_.emplace(rename->arguments[1].text, rename->Name().text);
  }
  IndexCompat();
  CollectDefinitions();
  LinkDefinitions();
  ParallelFor(hand_written_.size() + definitions_.size(), [&](size_t i) {
    if (i < hand_written_.size()) return Complete(hand_written_[i].schema, nullptr);
    Definition& definition = definitions_[i - hand_written_.size()];
    definition.schema = SchemaFromYaml(*this, definition);
    if (definition.generates) Complete(definition.schema, &definition);
  });
  ParallelFor(definitions_.size(), [&](size_t i) { AddYamlGradient(*this, definitions_[i]); });
  CollectOperators();
}

void Project::IndexCompat() {
  for (const CompatEntry& entry : CompatEntries()) {
    const CompatEntry*& known = compat_by_name_[entry.entry.name.text];
    if (known != nullptr) Merge(merged_compat_.emplace_back(*known), entry);
    known = known != nullptr ? &merged_compat_.back() : &entry;
    if (entry.extra_attributes.empty()) continue;
    extras_by_legacy_name_[StemOf(entry.legacy.text)] = &entry;
    for (const Alias& backward : entry.backward)
      extras_by_legacy_name_[backward.legacy.text] = &entry;
  }
}

void Project::CollectDefinitions() {
  size_t count = 0;
  for (const SourceFile& file : files_) count += file.facts->yaml.ops.size();
  definitions_.reserve(count);
  for (const Family& family : layout_.families) {
    const bool is_static =
        (family.feeds & kStatic) != 0 && (family.space.empty() || GeneratorHas("sparse_operators"));
    for (const bool is_backward : {false, true}) {
      std::vector<std::string_view> excluded;
      if (family.name == "main" && !layout_.exclude.empty()) {
        excluded = Map(Facts(layout_.exclude[is_backward ? 1 : 0]).yaml.excluded,
                       [](const Word& name) { return StemOf(name.text); });
      }
      for (const OpEntry& op :
           Facts(is_backward ? family.backward_file : family.forward_file).yaml.ops) {
        Definition& definition = definitions_.emplace_back(Definition{&op, &family, is_backward});
        definition.excluded = Has(excluded, definition.Stem());
        definition.generates = is_static && !definition.excluded && !op.kernels.empty() &&
                               !op.infer_meta.empty() && op.invoke.name.empty();
      }
    }
  }
  definitions_by_stem_.reserve(count);
  for (const Definition& definition : definitions_)
    definitions_by_stem_[definition.Stem()].push_back(&definition);
}

void Project::LinkDefinitions() {
  const bool linked_only = GeneratorHas("emits_only_linked_gradients");
  std::vector<Definition*> queue;
  for (Definition& definition : definitions_) {
    definition.forwards = Visible(definition, definition.op->forward.text);
    definition.backwards = Filter(Visible(definition, definition.op->backward.text),
                                  [](const Definition* other) { return other->is_backward; });
    if (!definition.is_backward) queue.push_back(&definition);
  }
  // Breadth first from the forward entries, so that a cycle of links gives no cycle of parents.
  for (size_t i = 0; i < queue.size(); ++i) {
    const Definition* parent = queue[i]->parent;
    if (linked_only && parent != nullptr && parent->family->space.empty() &&
        (!parent->generates || parent->family != queue[i]->family))
      queue[i]->generates = false;
    NameDefinition(*queue[i]);
    for (const Definition* linked : queue[i]->backwards) {
      Definition& backward = definitions_[linked - definitions_.data()];
      const Definition* old = backward.parent;
      const bool closer = old != nullptr && old->order == queue[i]->order &&
                          old->family != backward.family && queue[i]->family == backward.family;
      if (old != nullptr && !closer) continue;
      backward.parent = queue[i];
      backward.order = queue[i]->order + 1;
      if (old == nullptr) queue.push_back(&backward);
    }
  }
  for (Definition& definition : definitions_) {
    if (!definition.legacy_name.empty()) continue;
    // No `backward` key leads here, so its own `forward` line is all there is to go by.
    if (!definition.forwards.empty() && !definition.forwards[0]->legacy_name.empty())
      definition.parent = definition.forwards[0];
    definition.order = definition.parent != nullptr ? definition.parent->order + 1 : 1;
    // The generator fills in the missing key only for the gradient of a gradient.
    if (linked_only && definition.family->space.empty() &&
        (definition.order == 1 || !definition.parent->generates))
      definition.generates = false;
    NameDefinition(definition);
  }
}

void Project::NameDefinition(Definition& definition) const {
  const std::string_view stem = definition.Stem();
  std::string& legacy = definition.legacy_name = stem;
  if (!definition.family->space.empty()) {
    legacy = definition.family->space + "_" + legacy;
    return;
  }
  const CompatEntry* compat = definition.compat =
      definition.parent != nullptr ? definition.parent->compat
      : definition.is_backward     ? nullptr
                                   : CompatFor(definition.Name());
  if (definition.is_backward) {
    const Alias* listed =
        compat == nullptr ? nullptr : Find(compat->backward, stem, [](const Alias& alias) {
          return StemOf(alias.name.text);
        });
    if (listed == nullptr && compat != nullptr && definition.order == 1 &&
        !compat->backward.empty())
      listed = compat->backward.data();
    if (listed != nullptr) legacy = listed->legacy.text;
    const HandWritten* forward = definition.parent != nullptr
                                     ? Lookup(hand_written_by_name_, definition.parent->legacy_name)
                                     : nullptr;
    if (forward != nullptr && forward->schema.gradient && !definition.generates) {
      const HandWritten* gradient =
          Lookup(hand_written_by_name_, forward->schema.gradient->op.text);
      if (gradient != nullptr && gradient->schema.is_gradient) legacy = gradient->schema.name;
    }
    return;
  }
  if (compat != nullptr) legacy = StemOf(compat->legacy.text);
  // Before op_compat named them all, a base kernel name was the only record of a rename.
  const bool settled = definition.generates || legacy != stem ||
                       (compat != nullptr && hand_written_by_name_.contains(stem));
  const std::string_view renamed = Lookup(legacy_by_kernel_, stem);
  if (!settled && !renamed.empty()) legacy = renamed;
}

// Adds what a static operator gets from outside its own classes or entry.
void Project::Complete(OpSchema& schema, const Definition* definition) const {
  AddSignatures(schema, definition);
  AddPlacements(schema);
  if (const CompatEntry* compat = Lookup(extras_by_legacy_name_, schema.name)) {
    schema.extra_attributes = Map(compat->extra_attributes, [&](const Argument& extra) {
      return ExtraAttribute(*this, extra);
    });
  }
  for (const Registration* version : cpp_.Named(Registration::Kind::kVersion, schema.name))
    ReadDeclared(cpp_, *version, schema);
  if (definition == nullptr) return;
  for (const VersionEntry& version : VersionEntries()) {
    if (version.entry.name.text == definition->Stem() && definition->family->space.empty())
      schema.versions = version.checkpoints;
  }
  if (Has(var_type_names_, schema.name)) schema.var_type_inference = {"generated", schema.where};
}

void Project::AddSignatures(OpSchema& schema, const Definition* definition) const {
  if (definition != nullptr) {
    const CompatEntry* compat = definition->compat;
    if (compat == nullptr || !Has(compat->manual_signature, definition->Stem(),
                                  [](const Word& name) { return StemOf(name.text); }))
      return;
    schema.signatures.clear();
    schema.signature_source = SignatureSource::kNone;
  }
  const auto& mappings = cpp_.Named(Registration::Kind::kMapping, schema.name);
  if (!mappings.empty()) return ReadSigFunction(cpp_, *mappings[0], schema);
  const auto& renames = cpp_.Named(Registration::Kind::kBaseKernelName, schema.name);
  const Word kernel = renames.empty() ? Word{schema.name, schema.where} : renames[0]->arguments[1];
  if (!schema.is_gradient && !schema.runs_itself && !Has(retired_names_, schema.name) &&
      Has(KernelsNamed(kernel.text), true, &Kernel::IsFunction) &&
      !Has(KernelsNamed(kernel.text), Registration::Kind::kStructKernel,
           [](const Kernel* item) { return item->registration->kind; })) {
    AddDefaultSignature(kernel, schema);
  }
}

void Project::AddPlacements(OpSchema& schema) const {
  std::vector<std::string_view> seen;
  for (const Signature& signature : schema.signatures) {
    if (signature.for_infer_meta || Has(seen, signature.kernel.text)) continue;
    seen.push_back(signature.kernel.text);
    const std::vector<const Kernel*>& kernels = KernelsNamed(signature.kernel.text);
    for (size_t i = 0; i < signature.inputs.size(); ++i) {
      Slot* slot = Find(schema.inputs, signature.inputs[i][0].text, &Slot::name);
      if (slot == nullptr) continue;
      slot->moved_by.reserve(kernels.size());
      for (const Kernel* kernel : kernels) {
        if (kernel->IsFunction())
          (kernel->LeavesInPlace(i) ? slot->left_by : slot->moved_by)
              .push_back({kernel->backend, kernel->Where()});
      }
    }
  }
}

void Project::CollectOperators() {
  for (const HandWritten& written : hand_written_) {
    const std::string& name = written.schema.name;
    operators_.try_emplace(
        name,
        Operator{name, name, written.schema.is_gradient || name.ends_with("_grad"), &written});
  }
  for (const Definition& definition : definitions_) {
    const std::string& name = definition.legacy_name;
    Operator& op =
        operators_.try_emplace(name, Operator{name, name, definition.is_backward}).first->second;
    if (op.definitions.empty() || (definition.generates && op.generated == nullptr)) {
      op.name = definition.family->space.empty() ? definition.Stem() : name;
    }
    if (definition.generates && op.generated == nullptr) op.generated = &definition;
    op.definitions.push_back(&definition);
  }
}

}  // namespace opmigrate
