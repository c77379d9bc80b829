# Which files are read, in any era, and what for. In patterns `*` also matches `/`.

roots: [paddle, test/cpp, python/paddle/utils/code_gen, python/setup.py.in, setup.py,
        .opmigrate.yaml, .opmigrate-baseline.json]

# The first match decides. YAML files get their roles from layouts.yaml.
roles:
  # What Paddle's build writes into the source tree.
  - [none, paddle/fluid/operators/generated_*, paddle/fluid/operators/ops_signature/generated_*,
     paddle/phi/ops/compat/generated_*, paddle/fluid/operators/ops_extra_info.cc]
  - [settings, .opmigrate*]
  - [packaging, setup.py, python/setup.py.in]
  - [generator, paddle/fluid/operators/generator/*.py, paddle/fluid/operators/generator/*.j2,
     paddle/phi/api/yaml/generator/*.py, paddle/phi/api/yaml/generator/*.j2,
     paddle/phi/api/generator/*.py, python/paddle/utils/code_gen/*.py,
     python/paddle/utils/code_gen/*.j2, paddle/fluid/*/op_compat_gen.py,
     paddle/fluid/*/op_generator/op_gen.py, paddle/fluid/eager/*/eager_gen.py]
  - [cmake, paddle/*CMakeLists.txt, test/cpp/*CMakeLists.txt, paddle/fluid/operators/*.cmake]

# The same for C++ files. Those that match nothing are read for includes and USE_OP lines alone.
cpp_suffixes: [.h, .cc, .cu, .cuh, .kps, .hpp]
cpp_roles:
  - [test, test/*, '*_test.*', '*/tests/*', '*/test_*']
  - [operator, paddle/fluid/operators/*, paddle/phi/ops/*, paddle/pten/ops/*,
     paddle/phi/core/compat/op_utils.*, paddle/pten/core/compat/op_utils.*]
  - [kernel, paddle/phi/kernels/*, paddle/pten/kernels/*, paddle/phi/infermeta/*,
     paddle/pten/infermeta/*,
     # Makers use constants from these.
     paddle/fluid/framework/operator.h, 'paddle/*/ddim.h']

# The generator changed over the years. A tree has a feature if one line of the named generator
# file holds all the texts.
generator_features:
  capitalises_slots: [filters.py, GradVarName, pascal]
  drops_unused_attributes: [operator_utils.c.j2, '{% if attr[', 'name"] in ', '["kernel"]["param"]']
  keeps_several_inplace_pairs: [operator_utils.c.j2, '["inplace"] is not none %}']
  sparse_operators: [generate_sparse_op.py, SPARSE_OP_PREFIX]
  cross_validates: [parse_utils.py, def cross_validate]
  emits_only_linked_gradients: [generate_op.py, def split_ops_list]
  pir: [op_gen.py, OpCompatParser]
  pir_reads_dygraph_files: [dialect/CMakeLists.txt, legacy_ops.parsed.yaml]
  drops_trailing_underscores: [filters.py, def delete_last_underline]
  links_names_without_underscores: [parse_utils.py, 'item["forward"]["name"]']
  invoke_passes_companions: [operator_utils.c.j2, HasInput, fw_attr]
  takes_no_outputs: [parse_utils.py, outputs is None]
  takes_plain_scalars: [generate_op.py, "if 'tensor_name' in scalar_config"]
  modifies_attributes: [operator_utils.c.j2, '"modify_attr" in action']
  chooses_backends: [operator_utils.c.j2, 'kernel["backend"]["candidates"]']
  versions_any_family: [generate_op.py, 'op_version[', in forward_op_dict]
  # Faults that were mended in 2023.
  refuses_optional_outputs: [parse_utils.py, has an optional input]
  cuts_defaults_at_commas: [parse_utils.py, 'items = [item.strip()', split(sep)]
  mistypes_int_arrays: [generate_op.py, "attr_item['typename'] = ("]
  misspells_string_lists: [type_mapping.py, "'std::vector<<"]
  takes_a_constant_dtype_for_an_attribute: [operator_utils.c.j2, '{% else %}{# it is an attribute']
  misspells_a_choice_of_dtypes: [operator_utils.c.j2, 'data_type_args[0]}}");']
  wants_empty_grads_in_every_gradient: [generate_op.py, '{bw_name} with {out_grad}']
