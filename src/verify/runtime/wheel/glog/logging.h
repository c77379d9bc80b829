// The official wheel has an old glog linked in and ships no header for it, and
// a system's newer header does not match that library. This is the part of
// glog's interface that kernels use: logging is dropped and checks abort.

#pragma once

#include <cstdlib>
#include <iostream>
#include <sstream>

namespace opmigrate::harness {

class LogLine {
 public:
  explicit LogLine(bool fatal) : fatal_(fatal) {}
  ~LogLine() {
    if (!fatal_) return;
    std::cerr << text_.str() << std::endl;
    std::abort();
  }
  std::ostream& Stream() { return text_; }

 private:
  bool fatal_;
  std::ostringstream text_;
};

struct LogEnd {
  void operator&(std::ostream&) {}
};

enum LogLevel { kLogINFO, kLogWARNING, kLogERROR, kLogFATAL };

}  // namespace opmigrate::harness

// NOLINTBEGIN(bugprone-macro-parentheses): the message follows the macro.
#define OPMIGRATE_LOG(condition, fatal) \
  !(condition) ? (void)0                \
               : ::opmigrate::harness::LogEnd() & ::opmigrate::harness::LogLine(fatal).Stream()
// NOLINTEND(bugprone-macro-parentheses)

#define LOG_IF(level, condition) \
  OPMIGRATE_LOG(condition, ::opmigrate::harness::kLog##level == ::opmigrate::harness::kLogFATAL)
#define LOG(level) LOG_IF(level, true)
#define LOG_FIRST_N(level, count) LOG(level)
#define LOG_EVERY_N(level, count) LOG(level)
#define VLOG_IS_ON(level) false
#define VLOG(level) OPMIGRATE_LOG(false, false)
#define VLOG_IF(level, condition) VLOG(level)

#define CHECK(condition) OPMIGRATE_LOG(!(condition), true) << "Check failed: " #condition " "
#define CHECK_EQ(a, b) CHECK((a) == (b))
#define CHECK_NE(a, b) CHECK((a) != (b))
#define CHECK_LT(a, b) CHECK((a) < (b))
#define CHECK_LE(a, b) CHECK((a) <= (b))
#define CHECK_GT(a, b) CHECK((a) > (b))
#define CHECK_GE(a, b) CHECK((a) >= (b))
#define DCHECK CHECK
#define DCHECK_EQ CHECK_EQ
#define DCHECK_NE CHECK_NE
#define DCHECK_LT CHECK_LT
#define DCHECK_LE CHECK_LE
#define DCHECK_GT CHECK_GT
#define DCHECK_GE CHECK_GE
