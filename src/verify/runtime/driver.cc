// The harness's entry point. Each case runs in a process of its own, so that a
// crash or a hang is the result of that case and spoils no other.

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstring>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>
#include <system_error>

#include "execute.h"
#include "judge.h"
#include "plan.h"

namespace opmigrate::harness {
namespace {

// Starting CUDA can take longer than any kernel is allowed.
constexpr int64_t kGpuStartSeconds = 60;

void Send(int descriptor, bool finished, const Result& result) {
  std::ostringstream text;
  Writer writer(text);
  writer(finished, result);
  const std::string bytes = text.str();
  for (size_t sent = 0; sent < bytes.size();) {
    const ssize_t count = write(descriptor, bytes.data() + sent, bytes.size() - sent);
    if (count <= 0) _exit(1);
    sent += count;
  }
}

// False if the writer still had the pipe open when the time was up.
bool ReadAll(int descriptor, int64_t seconds, std::string& bytes) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::seconds(seconds);
  while (Clock::now() < deadline) {
    pollfd readable{descriptor, POLLIN, 0};
    if (poll(&readable, 1, 100) <= 0) continue;
    char buffer[4096];
    const ssize_t count = read(descriptor, buffer, sizeof buffer);
    if (count <= 0) return true;
    bytes.append(buffer, count);
  }
  return false;
}

Result Isolated(int64_t seconds, const std::function<Result(const Checkpoint&)>& work) {
  int ends[2];
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category());
  if (child == 0) {
    close(ends[0]);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core_file{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_file);
    try {
      const Result result = work([&](const Result& pending) { Send(ends[1], false, pending); });
      Send(ends[1], true, result);
    } catch (const std::exception& error) {
      Send(ends[1], true, {0, kFailed, error.what(), {}, {}, {}});
    } catch (...) {
      std::abort();
    }
    _exit(0);
  }
  close(ends[1]);
  std::string bytes;
  const bool ended = ReadAll(ends[0], seconds, bytes);
  close(ends[0]);
  if (!ended) kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);

  Result last{0, kFailed, "the SDK's start-up", {}, {}, {}};
  std::istringstream text(bytes);
  for (Reader reader(text);;) {
    bool finished = false;
    Result next;
    reader(finished, next);
    if (!text) break;
    if (finished) return next;
    last = next;
  }
  if (!ended) {
    last.message += " did not finish in " + std::to_string(seconds) + " s";
  } else if (WIFSIGNALED(status)) {
    last.message += std::string(" crashed: ") + strsignal(WTERMSIG(status));
  } else {
    last.message += " ended the process with status " + std::to_string(WEXITSTATUS(status));
  }
  return last;
}

Result RunCase(const Plan& plan, const Case& test, bool gpu) {
  const int64_t seconds = plan.timeout_seconds + (gpu ? kGpuStartSeconds : 0);
  std::vector<std::string> notes;
  const auto& steps = test.old_steps.empty() ? test.new_steps : test.old_steps;
  // Input that kills the SDK's gradient may still suit the forward kernel.
  for (size_t limit = steps.size();; --limit) {
    Result result = Isolated(seconds, [&](const Checkpoint& checkpoint) {
      InitializeSdk();
      return Judge(plan, test, limit, gpu, checkpoint);
    });
    if (result.verdict != kRejected || result.index == 0 || limit == 1) {
      result.notes.insert(result.notes.end(), notes.begin(), notes.end());
      return result;
    }
    limit = result.index + 1;
    notes.push_back(steps[result.index].op + " did not run: " + result.message);
  }
}

Results RunPlan(const Plan& plan, bool gpu) {
  Results all;
  if (gpu) {
    const Result probe = Isolated(kGpuStartSeconds, [](const Checkpoint&) {
      return Result{0, kPassed, GpuProblem(), {}, {}, {}};
    });
    all.unavailable = probe.message;
    if (!all.unavailable.empty()) return all;
  }
  std::set<std::string> decided;
  for (size_t i = 0; i < plan.cases.size(); ++i) {
    const Case& test = plan.cases[i];
    if (decided.count(test.name) > 0) continue;
    Result result = RunCase(plan, test, gpu);
    result.index = static_cast<int64_t>(i);
    all.results.push_back(result);
    if (result.verdict == kFailed) break;
    if (result.verdict == kPassed) decided.insert(test.name);
  }
  return all;
}

// Returns the exit status: 0 passed, 1 failed, 2 no kernel ran.
int Print(const Plan& plan, const Results& all, const std::string& device) {
  int status = 2;
  for (const Result& result : all.results) {
    const Case& test = plan.cases[result.index];
    std::cout << device << " " << result.verdict << ": " << test.name << "\n";
    if (result.verdict == kPassed) {
      status = 0;
    } else {
      std::cout << "  " << result.message << "\n  " << test.description << "\n";
      if (result.verdict == kFailed) status = 1;
    }
    for (const std::string& note : result.notes) {
      std::cout << "  note: " << note << "\n";
    }
  }
  if (status == 2) {
    std::cout << device
              << " not run: " << (all.unavailable.empty() ? "no valid case" : all.unavailable)
              << "\n";
  }
  std::cout.flush();
  return status;
}

}  // namespace
}  // namespace opmigrate::harness

// `device` is "cpu" or "gpu". Results go to `results_path` unless it is empty,
// and are then printed.
extern "C" int OpmigrateRun(const char* plan_path, const char* device, const char* results_path) {
  using namespace opmigrate::harness;
  std::ifstream plan_file(plan_path);
  Plan plan;
  Reader reader(plan_file);
  reader(plan);
  if (!plan_file) {
    std::cerr << plan_path << ": not a plan that this harness can read\n";
    return 2;
  }
  const Results all = RunPlan(plan, std::string(device) == "gpu");
  if (*results_path == '\0') return Print(plan, all, device);
  std::ofstream results_file(results_path);
  Writer writer(results_file);
  writer(all);
  return results_file.flush() ? 0 : 2;
}
