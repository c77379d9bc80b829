// The official wheel is built with oneDNN 3 but does not ship its headers.
// Outside oneDNN kernels only the size of memory::desc matters, because every
// DenseTensor holds one: it is a shared pointer.

#pragma once

#include <memory>

namespace dnnl {

struct memory {
  enum class format_tag { undef };
  struct desc {
    std::shared_ptr<void> handle;
  };
};

}  // namespace dnnl
