# No file names are passed: a change to one file can cause a finding in another.
- id: combat-ls
  name: combat-ls check
  description: Finds what the game would lose or misread in COMBAT.INI and Fight-AI scripts.
  entry: combat-ls check
  language: rust
  pass_filenames: false
  # pre-commit matches no deleted file, and deleting a script can break a mod.
  always_run: true
- id: combat-ls-fmt
  name: combat-ls fmt
  description: Tidies white space in COMBAT.INI and Fight-AI scripts.
  entry: combat-ls fmt
  language: rust
  pass_filenames: false
  files: (?i)(^|/)(combat\.ini|[^/]*\.d)$
