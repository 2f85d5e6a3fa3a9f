packages: [packages/*]
verifyDepsBeforeRun: install
allowBuilds:
  # Its binary comes as an optional dependency; the script only checks it.
  esbuild: false
