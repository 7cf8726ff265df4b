# with_gymnasium/ needs packages that Debian lacks: `./dev test-python` runs it.
darkforest_pytests(python)
