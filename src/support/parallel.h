#pragma once

#include <cstddef>
#include <functional>

namespace opmigrate {

// The cores that this process may use, or OPMIGRATE_THREADS.
size_t ThreadCount();

// Calls `work(0)` to `work(count - 1)`, starting them in that order. If any throw, the exception
// of the lowest index is rethrown, so that the outcome does not depend on timing.
void ParallelFor(size_t count, const std::function<void(size_t)>& work);
// The same, but it starts with the long items, so that no thread is left with one at the end.
void ParallelFor(size_t count, const std::function<bool(size_t)>& is_long,
                 const std::function<void(size_t)>& work);

}  // namespace opmigrate
