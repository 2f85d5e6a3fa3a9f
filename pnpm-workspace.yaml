packages: [packages/*]
verifyDepsBeforeRun: install
