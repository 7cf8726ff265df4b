version: v2
modules:
  - path: .
    excludes: [tools]
  - path: tools
lint:
  use:
    - STANDARD
    - COMMENTS
