version: v2
modules:
  - path: protocol/src/main/protobuf
  - path: zone-server/src/main/protobuf
  - path: examples/arena/src/main/protobuf
  - path: examples/herd/src/main/protobuf
  - path: examples/market/src/main/protobuf
  - path: examples/sandbox/src/main/protobuf
  - path: examples/starter/src/main/protobuf
  - path: examples/tutorial/src/main/protobuf
  - path: conformance/protobuf
lint:
  use:
    - STANDARD
    - COMMENT_MESSAGE
    - COMMENT_ENUM
  # Games type these names in every option, so they are short and have no version.
  ignore_only:
    PACKAGE_VERSION_SUFFIX: [protocol/src/main/protobuf/plesio/options.proto]
    ENUM_VALUE_PREFIX: [protocol/src/main/protobuf/plesio/options.proto]
    ENUM_ZERO_VALUE_SUFFIX: [protocol/src/main/protobuf/plesio/options.proto]
breaking:
  use:
    - FILE
