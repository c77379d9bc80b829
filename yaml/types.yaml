# How types are spelled in YAML, in Makers and in kernels. C++ names are without namespaces.

# YAML attribute types, each with the type that a static operator stores it as.
attributes:
  bool: bool
  int: int
  int64_t: int64_t
  float: float
  double: double
  str: str
  'bool[]': 'bool[]'
  'int[]': 'int[]'
  'int64_t[]': 'int64_t[]'
  'float[]': 'float[]'
  'double[]': 'double[]'
  'str[]': 'str[]'
  DataType: int
  DataLayout: int
  Place: int
  IntArray: 'int64_t[]'
  Scalar: float
  Scalar(bool): bool
  Scalar(int): int
  Scalar(int64_t): int64_t
  Scalar(float): float
  Scalar(double): double
  'Scalar[]': 'Scalar[]'
  # The API generator accepts these too.
  long: int64_t
  size_t: int64_t
  Backend: int

# Other spellings of those types.
synonyms: {string: str, int32_t: int, ScalarArray: IntArray, long long: int64_t}

# The tensor classes of kernel and InferMeta parameters, by the kind that dispatch lines use.
tensors:
  DenseTensor: dense
  Tensor: dense
  LoDTensor: dense
  SelectedRows: selected_rows
  SparseCooTensor: sparse_coo
  SparseCsrTensor: sparse_csr
  StringTensor: strings
  TensorArray: array
  MetaTensor: meta
  TensorBase: any
  ExtendedTensor: any
  FeedList: any
  Strings: any
  Vocab: any
  RawTensor: any

# [DataType, proto::VarType, the code that attributes store, C++ type]
dtypes:
  - [UNDEFINED, UNDEFINED, -1, void]
  - [BOOL, BOOL, 0, bool]
  - [INT16, INT16, 1, int16_t]
  - [INT32, INT32, 2, int]
  - [INT64, INT64, 3, int64_t]
  - [FLOAT16, FP16, 4, float16]
  - [FLOAT32, FP32, 5, float]
  - [FLOAT64, FP64, 6, double]
  - [UINT8, UINT8, 20, uint8_t]
  - [INT8, INT8, 21, int8_t]
  - [BFLOAT16, BF16, 22, bfloat16]
  - [COMPLEX64, COMPLEX64, 23, complex<float>]
  - [COMPLEX128, COMPLEX128, 24, complex<double>]

# Attributes that a signature made from the Maker leaves out.
framework_attributes: [use_mkldnn, use_cudnn, op_role, op_role_var, op_namescope, op_callstack,
                       op_device]
