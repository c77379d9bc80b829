// The names that Paddle's reductions use and that CUB 3, of CUDA 13, has dropped.

#pragma once

#include_next <cub/cub.cuh>

#if CUB_VERSION >= 300000
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace cub {

template <typename Value, typename Function, typename Iterator>
using TransformInputIterator = thrust::transform_iterator<Function, Iterator, Value, Value>;
template <typename Value>
using CountingInputIterator = thrust::counting_iterator<Value>;
using Sum = ::cuda::std::plus<>;
using Max = ::cuda::maximum<>;

}  // namespace cub
#endif
