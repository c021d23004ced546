version: v2
clean: true
inputs:
  - directory: ../../protocol/src/main/protobuf
    paths: [../../protocol/src/main/protobuf/plesio/v1]
plugins:
  - local: protoc-gen-es
    out: src/gen
    opt: [target=ts, import_extension=js]
