#include "model/edit.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"

namespace opmigrate {

std::map<std::string_view, std::vector<Edit>> ByFile(const std::vector<Edit>& edits) {
  std::map<std::string_view, std::vector<Edit>> files;
  for (const Edit& edit : edits) files[edit.where.path].push_back(edit);
  return files;
}

std::string ApplyEdits(std::string_view content, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, &Edit::where);
  edits.erase(std::unique(edits.begin(), edits.end()), edits.end());
  std::string result;
  size_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.where.begin < copied || edit.where.end > content.size()) {
      throw Error(fmt::format("two edits of {} overlap", edit.where.path));
    }
    result += content.substr(copied, edit.where.begin - copied);
    result += edit.text;
    copied = edit.where.end;
  }
  result += content.substr(copied);
  return result;
}

}  // namespace opmigrate
