#!/usr/bin/env bash
# Installs what the tests of `verify` need: the official CPU wheel in build/wheel, nvcc if there is
# none, and the minimal SDK in build/sdk.
set -euo pipefail
cd "$(dirname "$0")/../.."

missing=()
for package in python3-venv libeigen3-dev libgomp1; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
done
if ((${#missing[@]})) && command -v apt-get >/dev/null; then
  sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

# The wheel's Python code is never imported, so its dependencies are left out. The other three are
# for Paddle's generator.
packages=(paddlepaddle==2.6.2 pyyaml==6.0.2 jinja2==3.1.6 markupsafe==3.0.2)
nvcc=${CUDACXX:-$(command -v nvcc || true)}
if [[ -z $nvcc ]]; then
  packages+=(nvidia-cuda-nvcc==13.0.88 nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.0.88
             nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85)
fi
if [[ $(cat build/wheel/installed 2>/dev/null) != "${packages[*]}" ]]; then
  python3 -m venv build/wheel
  build/wheel/bin/pip install --quiet --disable-pip-version-check --no-deps --no-compile \
    "${packages[@]}"
  echo "${packages[*]}" >build/wheel/installed
fi
if [[ -z $nvcc ]]; then
  toolkit=$(echo "$PWD"/build/wheel/lib/python3*/site-packages/nvidia/cu13)
  # Where nvcc looks for its libraries.
  ln -sfn lib "$toolkit/lib64"
  nvcc=$toolkit/bin/nvcc
fi

cmake -S tests/fixtures/sdk -B build/sdk --log-level=WARNING -DCMAKE_CUDA_COMPILER="$nvcc" >/dev/null
cmake --build build/sdk --parallel "$(nproc)" >/dev/null
