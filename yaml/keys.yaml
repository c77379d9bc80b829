# The keys of each kind of entry. A value is `text`, `text?` (which may be empty), `list` (of
# texts), `any`, a map of keys in which `*` stands for any name, or a list that holds one such map.
# Where a tree's generator lists the keys that it takes, the lists in `generator_lists` decide.

generator_lists: {'': base_key_set, infer_meta: infer_meta_key_set, kernel: kernel_key_set}

op:
  op: text
  api: text
  backward_op: text
  backward_api: text
  forward: text
  args: text
  output: text?
  infer_meta: {func: text, param: list, spmd_rule: text, local_shape: text, global_shape: text}
  kernel: {func: text, param: list, data_type: text, layout: text, backend: text,
           force_backend: text}
  data_transform: {skip_transform: text, support_trans_dtype: text}
  backward: text?
  invoke: text
  composite: text
  inplace: text
  view: text
  optional: text
  intermediate: text
  no_need_buffer: text
  support_dygraph_mode: text
  support_tensor: list
  traits: text
  interfaces: text

compat:
  op: text
  api: text
  op_name: text
  grad_op_name: text
  backward: text
  inputs: {'*': text}
  outputs: {'*': text}
  attrs: {'*': text}
  scalar: {'*': {data_type: text, tensor_name: text, support_tensor: text}}
  int_array: {'*': {data_type: text, tensor_name: text, tensors_name: text, support_tensor: text}}
  extra: {attrs: list, inputs: list, outputs: list}
  get_expected_kernel_type: {'*': text}
  manual_signature: list
  drop_empty_grad: list
  complex_promote: list

version:
  op: text
  api: text
  version:
    - checkpoint: text
      action:
        - {add_input: any, delete_input: any, modify_input: any,
           add_output: any, delete_output: any, modify_output: any,
           add_attr: any, delete_attr: any, modify_attr: any,
           fix_bug: any, name: text, comment: text, default: any}
