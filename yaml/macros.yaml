# Paddle's registration macros. Every other macro is expanded from its definition in the tree.
# `insert` supplies arguments that the macro leaves out, after the first.

registrations:
  REGISTER_OPERATOR: {kind: operator}
  REGISTER_OP_WITHOUT_GRADIENT: {kind: operator}
  PD_REGISTER_KERNEL: {kind: kernel}
  PT_REGISTER_KERNEL: {kind: kernel}
  PD_REGISTER_GENERAL_KERNEL: {kind: kernel}
  PT_REGISTER_GENERAL_KERNEL: {kind: kernel}
  PD_REGISTER_KERNEL_FOR_ALL_DTYPE: {kind: kernel}
  PD_REGISTER_KERNEL_FOR_ALL_BACKEND_DTYPE: {kind: kernel, insert: ALL_BACKEND}
  PD_REGISTER_KERNEL_FOR_ALL_BACKEND_DTYPE_EXCEPT_CUSTOM: {kind: kernel, insert: ALL_BACKEND}
  PD_REGISTER_STRUCT_KERNEL: {kind: struct_kernel}
  REGISTER_OP_KERNEL: {kind: fluid_kernel}
  REGISTER_OP_KERNEL_EX: {kind: fluid_kernel}
  REGISTER_OP_KERNEL_WITH_CUSTOM_TYPE: {kind: fluid_kernel}
  REGISTER_OP_CPU_KERNEL: {kind: fluid_kernel, insert: CPU}
  REGISTER_OP_CPU_KERNEL_FUNCTOR: {kind: fluid_kernel, insert: CPU}
  REGISTER_OP_CUDA_KERNEL: {kind: fluid_kernel, insert: GPU}
  REGISTER_OP_CUDA_KERNEL_FUNCTOR: {kind: fluid_kernel, insert: GPU}
  REGISTER_OP_IPU_KERNEL: {kind: fluid_kernel, insert: IPU}
  REGISTER_OP_IPU_KERNEL_FUNCTOR: {kind: fluid_kernel, insert: IPU}
  REGISTER_OP_MLU_KERNEL: {kind: fluid_kernel, insert: MLU}
  REGISTER_OP_MLU_KERNEL_FUNCTOR: {kind: fluid_kernel, insert: MLU}
  REGISTER_OP_NPU_KERNEL: {kind: fluid_kernel, insert: NPU}
  REGISTER_OP_NPU_KERNEL_FUNCTOR: {kind: fluid_kernel, insert: NPU}
  REGISTER_OP_XPU_KERNEL: {kind: fluid_kernel, insert: XPU}
  REGISTER_OP_XPU_KERNEL_FUNCTOR: {kind: fluid_kernel, insert: XPU}
  PD_REGISTER_ARG_MAPPING_FN: {kind: mapping}
  PT_REGISTER_ARG_MAPPING_FN: {kind: mapping}
  PD_REGISTER_BASE_KERNEL_NAME: {kind: base_kernel_name}
  PT_REGISTER_BASE_KERNEL_NAME: {kind: base_kernel_name}
  DECLARE_INFER_SHAPE_FUNCTOR: {kind: infer_shape}
  DELCARE_INFER_SHAPE_FUNCTOR: {kind: infer_shape}  # Paddle's spelling in early 2022.
  DECLARE_INPLACE_OP_INFERER: {kind: inplace}
  DECLARE_NO_NEED_BUFFER_VARS_INFERER: {kind: no_need_buffer}
  REGISTER_OP_VERSION: {kind: version}
  USE_OP: {kind: use}
  USE_OP_ITSELF: {kind: use}
  USE_OP_KERNEL: {kind: use}
  USE_OP_DEVICE_KERNEL: {kind: use}
  USE_NO_KERNEL_OP: {kind: use}
  USE_CPU_ONLY_OP: {kind: use}
  USE_CUDA_ONLY_OP: {kind: use}
  PD_DECLARE_KERNEL: {kind: kernel_use}
  PT_DECLARE_KERNEL: {kind: kernel_use}

# Macros that define nothing of an operator, so their definitions are not looked for.
unrelated: ['*DECLARE_bool', '*DECLARE_int*', '*DECLARE_uint*', '*DECLARE_string', '*DECLARE_double',
            '*DEFINE_bool', '*DEFINE_int*', '*DEFINE_uint*', '*DEFINE_string', '*DEFINE_double',
            '*_DEFINE_EXPORTED_*', '*_REGISTER_INFER_META_FN', PD_REGISTER_SPMD_RULE,
            '*JITKERNEL*', 'USE_*', TEST, TEST_F]

# Words that expand to attributes or to nothing.
attributes: [UNUSED, PADDLE_API, TEST_API, IR_API, HOSTDEVICE, DEVICE, HOST]
