#!/bin/sh
# Records every baseline in this folder anew, from the checkout. CONTRIBUTING.md says when that is right.
set -eu
cd "$(dirname "$0")/.."

[ -d web/node_modules ] || (cd web && npm ci --ignore-scripts --include=dev)
for module in protocol zone-server; do
  web/node_modules/.bin/buf build "$module/src/main/protobuf" --exclude-source-info \
    --output "compatibility/$module.binpb"
done
(cd web && npm run build --workspace client && PLESIO_RECORD=true npx vitest run --project client compatibility)

# ProcessesTest and BotsCommandTest record the JSON keys of the commands that they run.
# With CI set, a missing PostgreSQL is a failure, and not a baseline silently left as it was.
CI=true mvn --batch-mode --quiet test --projects testkit,cli --also-make -Dplesio.record \
  -Dtest='*CompatibilityTest,ReferencePagesTest,ProcessesTest,BotsCommandTest' -Dsurefire.failIfNoSpecifiedTests=false "$@"
git status --short compatibility
