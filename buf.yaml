version: v2
modules:
  - path: protocol/src/main/protobuf
lint:
  use:
    - STANDARD
    - COMMENT_MESSAGE
    - COMMENT_ENUM
breaking:
  use:
    - FILE
