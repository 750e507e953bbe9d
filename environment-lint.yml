# What ./run lint needs. It creates this in .env/lint.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang=22.1.0 # holds the built-in headers of clang-tidy, so the versions must agree
  - shellcheck=0.11.0
