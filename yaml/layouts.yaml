# Where each era of Paddle keeps its operator YAML, and which generators read each file.

# A family is a forward file with its backward twin. Families that share a generator share their
# names too, unless they lie in a namespace of their own.
families:
  main: {feeds: [static, dygraph, pir]}
  fused: {feeds: [static, dygraph, pir]}
  dygraph: {feeds: [dygraph]}
  static: {feeds: [static]}
  pir: {feeds: [pir]}
  update: {feeds: [pir], overrides: true}  # Its entries replace parts of other families' entries.
  onednn: {feeds: [pir]}
  sparse: {feeds: [static, dygraph, pir], namespace: sparse}
  strings: {feeds: [dygraph], namespace: strings}

# The first layout with one of its `markers` present is the tree's. Files that are absent are
# passed over. Names are relative to `folder`, or to the root after a `/`.
layouts:
  - name: 2024-05
    folder: paddle/phi/ops/yaml
    markers: [ops.yaml, op_compat.yaml]
    compat: op_compat.yaml
    version: op_version.yaml
    exclude: [legacy/ops_exclude.yaml, legacy/backward_exclude.yaml]
    files:
      - [main, ops.yaml, backward.yaml]
      - [fused, fused_ops.yaml, fused_backward.yaml]
      - [dygraph, inconsistent/dygraph_ops.yaml, inconsistent/dygraph_backward.yaml]
      - [static, legacy/static_ops.yaml, legacy/static_backward.yaml]
      - [pir, inconsistent/static_ops.yaml, inconsistent/static_backward.yaml]
      - [update, inconsistent/update_ops.yaml]
      - [onednn, inconsistent/onednn_static.yaml]
      - [sparse, sparse_ops.yaml, sparse_backward.yaml]
      - [strings, strings_ops.yaml]

  - name: 2022-09
    folder: paddle/phi/api/yaml
    markers: [ops.yaml, op_compat.yaml]
    compat: op_compat.yaml
    version: op_version.yaml
    files:
      - [main, ops.yaml, backward.yaml]
      - [fused, fused_ops.yaml, fused_backward.yaml]
      - [dygraph, legacy_ops.yaml, legacy_backward.yaml]
      - [static, static_ops.yaml, static_backward.yaml]
      - [pir, /paddle/fluid/pir/dialect/operator/ir/ops.yaml,
         /paddle/fluid/pir/dialect/operator/ir/ops_backward.yaml]
      - [pir, /paddle/fluid/ir/dialect/paddle_dialect/ir/pd_ops.yaml,
         /paddle/fluid/ir/dialect/paddle_dialect/ir/pd_ops_backward.yaml]
      - [update, /paddle/fluid/pir/dialect/operator/ir/update_ops.yaml]
      - [onednn, /paddle/fluid/pir/dialect/operator/ir/onednn.yaml]
      - [sparse, sparse_ops.yaml, sparse_backward.yaml]
      - [strings, strings_ops.yaml]

  - name: 2022-07
    folder: paddle/phi/api/yaml
    markers: [api.yaml]
    compat: api_compat.yaml
    version: api_version.yaml
    files:
      - [main, api.yaml, backward.yaml]
      - [dygraph, legacy_api.yaml, legacy_backward.yaml]
      - [sparse, sparse_api.yaml, sparse_bw_api.yaml]
      - [strings, strings_api.yaml]

  - name: 2022-06
    folder: python/paddle/utils/code_gen
    markers: [legacy_api.yaml]
    compat: args_compat.yaml
    version: api_version.yaml
    files:
      - [main, api.yaml, backward.yaml]
      - [dygraph, legacy_api.yaml, legacy_backward.yaml]
      - [sparse, sparse_api.yaml, sparse_bw_api.yaml]
      - [strings, strings_api.yaml]

  - name: 2022-02
    folder: python/paddle/utils/code_gen
    markers: [api.yaml]
    files:
      - [main, new_api.yaml, new_backward.yaml]
      - [dygraph, api.yaml, backward.yaml]
      - [sparse, sparse_api.yaml, sparse_bw_api.yaml]
      - [strings, strings_api.yaml]
