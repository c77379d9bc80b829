// Moves values into and out of phi's tensors. Part of execute.cc.

#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "paddle/phi/backends/context_pool.h"
#include "paddle/phi/core/dense_tensor.h"
#include "paddle/phi/core/selected_rows.h"
#include "paddle/phi/core/tensor_utils.h"
#include "registry.h"
#include "values.h"

namespace opmigrate::harness {

// Makes unwritten memory repeatable and writes out of bounds visible. It never
// frees: each case has a process of its own.
class GuardedAllocator : public phi::Allocator {
 public:
  AllocationPtr Allocate(size_t size) override {
    if (size > kLargest) throw std::length_error("a tensor exceeds 256 MB");
    const size_t total = (size / kGuard + 3) * kGuard;
    char* start = static_cast<char*>(std::aligned_alloc(kGuard, total));
    if (!start) throw std::bad_alloc();
    std::memset(start, fill_, total);
    blocks_.push_back({start + kGuard, size});
    return AllocationPtr(new phi::Allocation(start + kGuard, size, phi::CPUPlace()),
                         [](phi::Allocation* allocation) { delete allocation; });
  }

  void Restart(char fill) {
    fill_ = fill;
    blocks_.clear();
  }

  bool GuardsIntact() const {
    const std::string guard(kGuard, fill_);
    for (const auto& [data, size] : blocks_) {
      if (std::memcmp(data - kGuard, guard.data(), kGuard) != 0 ||
          std::memcmp(data + size, guard.data(), kGuard) != 0) {
        return false;
      }
    }
    return true;
  }

 private:
  static constexpr size_t kGuard = 4096;
  static constexpr size_t kLargest = size_t{256} << 20;

  char fill_ = 0;
  std::vector<std::pair<char*, size_t>> blocks_;
};

inline phi::DataType DtypeNamed(const std::string& name) {
  for (int i = 0; i < static_cast<int>(phi::DataType::NUM_DATA_TYPES); ++i) {
    const auto dtype = static_cast<phi::DataType>(i);
    if (name == DtypeName(dtype)) return dtype;
  }
  return phi::DataType::UNDEFINED;
}

inline phi::DeviceContext& Device(bool gpu) {
  phi::Place place = phi::CPUPlace();
  if (gpu) place = phi::GPUPlace(0);
  return *phi::DeviceContextPool::Instance().Get(place);
}

inline std::vector<int64_t> ShapeOf(const phi::DDim& dims) {
  std::vector<int64_t> shape(std::max(dims.size(), 0));  // The rank is -1 until it is set.
  for (int i = 0; i < dims.size(); ++i) shape[i] = dims[i];
  return shape;
}

inline phi::DDim DimsOf(const std::vector<int64_t>& shape) {
  return phi::DDim(shape.data(), static_cast<int>(shape.size()));
}

// A dense tensor or selected rows.
class Held {
 public:
  explicit Held(bool selected_rows)
      : rows_(selected_rows ? std::make_shared<phi::SelectedRows>() : nullptr),
        dense_(selected_rows ? nullptr : std::make_shared<phi::DenseTensor>()) {}

  Held(const Value& value, bool gpu) : Held(value.selected_rows) {
    if (rows_) {
      rows_->set_rows(value.rows);
      rows_->set_height(value.height);
    }
    phi::DenseTensor staged;
    phi::DenseTensor& host = gpu && value.allocated ? staged : Dense();
    host.Resize(DimsOf(value.shape));
    if (!value.allocated) {
      phi::MetaTensor(&host).set_dtype(DtypeNamed(value.dtype));
      return;
    }
    void* data = Device(false).Alloc(&host, DtypeNamed(value.dtype));
    if (!value.bytes.empty()) {
      std::memcpy(data, value.bytes.data(), value.bytes.size());
    }
    if (gpu) {
      phi::Copy(Device(true), host, Device(true).GetPlace(), true, &Dense());
    }
  }

  bool IsSelectedRows() const { return rows_ != nullptr; }

  phi::TensorBase* Base() const {
    if (rows_) return rows_.get();
    return dense_.get();
  }

  phi::DenseTensor& Dense() const { return rows_ ? *rows_->mutable_value() : *dense_; }

  Value Read() const {
    const phi::DenseTensor& dense = Dense();
    Value value;
    value.dtype = DtypeName(dense.dtype());
    value.shape = ShapeOf(dense.dims());
    value.allocated = dense.initialized();
    if (rows_) {
      value.selected_rows = true;
      value.height = rows_->height();
      value.rows.assign(rows_->rows().begin(), rows_->rows().end());
    }
    if (!value.allocated || dense.numel() <= 0) return value;
    phi::DenseTensor staged;
    const bool gpu = dense.place().GetType() == phi::AllocationType::GPU;
    if (gpu) phi::Copy(Device(true), dense, phi::CPUPlace(), true, &staged);
    const phi::DenseTensor& host = gpu ? staged : dense;
    value.bytes.assign(static_cast<const char*>(host.data()),
                       host.numel() * ElementSize(value.dtype));
    return value;
  }

 private:
  std::shared_ptr<phi::SelectedRows> rows_;
  std::shared_ptr<phi::DenseTensor> dense_;
};

// The variables of one run. They live on the host as plain values, so that a
// kernel which changes its input cannot affect another.
using Scope = std::map<std::string, std::vector<Value>>;

}  // namespace opmigrate::harness
