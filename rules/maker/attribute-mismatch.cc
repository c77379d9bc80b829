#include "rules/rule.h"
#include "rules/shared/entries.h"
#include "rules/shared/pairing.h"

namespace opmigrate::rules {

void AttributeMismatch(const Project& project, Report& report) {
  for (const Pairing& pairing : Pairings(project)) {
    const Definition& definition = *pairing.definition;
    if (definition.is_backward) continue;
    for (const Difference& difference : pairing.differences) {
      const Attribute* ours = pairing.yaml.Attr(difference.subject);
      const Attribute* theirs = pairing.Maker().Attr(difference.subject);
      const Aspect aspect = difference.aspect;
      if (ours == nullptr || theirs == nullptr ||
          (aspect != Aspect::kType && aspect != Aspect::kDefault &&
           aspect != Aspect::kSupportTensor))
        continue;
      // `Scalar`, `DataType` and the like are converted, and an API may insist on an argument.
      const bool plain = ours->yaml_type == ours->type;
      const bool probable = aspect == Aspect::kDefault
                                ? ours->default_value && theirs->default_value &&
                                      ours->type == theirs->type &&
                                      (plain || ours->yaml_type.starts_with("Scalar"))
                                : aspect == Aspect::kType && plain &&
                                      (ours->type.ends_with("[]") != theirs->type.ends_with("[]") ||
                                       (ours->type == "str") != (theirs->type == "str"));
      ReportArgument(pairing, difference, ours->yaml_name, probable, report);
    }
  }
  // An extra that the Maker declares too gets whichever default is applied first.
  for (const HandWritten& written : project.HandWrittenOperators()) {
    for (const Attribute& extra : written.schema.extra_attributes) {
      const Attribute* declared = written.schema.Attr(extra.name);
      if (written.schema.is_gradient || declared == nullptr || !declared->default_value ||
          !extra.default_value ||
          SameValue(*declared->default_value, *extra.default_value, declared->type) != false)
        continue;
      report
          .Add(kWarning, project.OperatorNamed(written.schema.name)->name,
               extra.default_value->where,
               "the default of attribute `{}` is `{}` in the Maker but `{}` among op_compat's "
               "extras",
               extra.name, ToString(*declared->default_value), ToString(*extra.default_value))
          .Also(declared->where, "the Maker's side");
    }
  }
}

}  // namespace opmigrate::rules
