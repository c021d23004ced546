version: v2
clean: true
inputs:
  - directory: ../../examples/arena/src/main/protobuf
  - directory: ../../conformance/protobuf
plugins:
  - local: protoc-gen-es
    out: test/gen
    include_imports: true
    opt: [target=ts, import_extension=js]
