# A finding spans files, and deleting one can cause it. So the hooks take no file names, and always run.
- id: opmigrate
  name: opmigrate
  description: Stops a commit that makes Paddle's operators disagree. Builds opmigrate on first use.
  entry: opmigrate check --staged
  language: python
  pass_filenames: false
  always_run: true

- id: opmigrate-system
  name: opmigrate
  description: The same, with the opmigrate that is in PATH.
  entry: opmigrate check --staged
  language: system
  pass_filenames: false
  always_run: true
