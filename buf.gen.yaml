version: v2
clean: true
plugins:
  - local: node_modules/.bin/protoc-gen-ts_proto
    out: libs/contracts/src/generated
    strategy: all
    opt:
      - outputServices=grpc-js
      - importSuffix=.js
      - esModuleInterop=true
      - outputJsonMethods=false
      - outputPartialMethods=false
      - outputClientImpl=false
      - exportCommonSymbols=false
      - enumsAsLiterals=true
      - unrecognizedEnum=false
      - annotateFilesWithVersion=false
