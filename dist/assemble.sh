#!/bin/sh
# Packs what `./plesio dist` has built into target/dist. Its arguments are the version, and options for Maven.
set -eu
cd "$(dirname "$0")/.."

version=$1
shift
name=plesio-$version
out=$PWD/target/dist
home=$out/$name
jar=${JAVA_HOME:+$JAVA_HOME/bin/}jar

mkdir -p "$home/lib"
cp -R dist/bin config docs "$out/maven" README.md CHANGELOG.md CONTRIBUTING.md LICENSE "$home"
# The sources that the manual sends its readers to: those that it links, and the rest of what they belong to.
{
  grep -oh ']([.][.]/[^)#]*' docs/*.md | cut -c 6-
  grep -oh ']([.][.]/[.][.]/[^)#]*' docs/reference/*.md | cut -c 9-
  printf '%s\n' conformance examples/arena examples/sandbox examples/starter examples/tutorial game-api/src/main \
    protocol/src/main/protobuf web/client/test/buf.gen.yaml
} | sort -u | while read -r source; do tar -cf - --exclude target "$source" | tar -xf - -C "$home"; done
cp cli/target/launcher/lib/*.jar cli/src/main/resources/dev/plesio/cli/*.options dist/start-java.sh "$home/lib"
# Copied into a local repository, these would be taken for its own.
find "$home/maven" -name 'maven-metadata.xml*' -exec rm {} +

# The libraries stay whole beside the jar, so each keeps its licence, and one with a flaw can be replaced.
{
  printf 'Main-Class: dev.plesio.cli.Main\nEnable-Native-Access: ALL-UNNAMED\nClass-Path: \n'
  (cd "$home" && printf '  %s\n' lib/*.jar)
} >"$out/manifest"
"$jar" --create --file "$home/plesio.jar" --manifest "$out/manifest" -C target/pages .

(cd web && npm pack --silent --workspace client --pack-destination "$out" >/dev/null)
cp "$out"/plesio-client-*.tgz "$home"
chmod -R a+rX "$home"
tar -C "$out" -czf "$out/$name.tar.gz" "$name"

dist/image/build.sh "$version" "$home" "$out/$name-image.tar" "$@"

cp -R dist/chart "$out/plesio"
sed "s/^version:.*/version: $version/; /^#/d" dist/chart/Chart.yaml >"$out/plesio/Chart.yaml"
tar -C "$out" -czf "$out/$name-chart.tgz" plesio

rm -r "$out/manifest" "$home" "$out/plesio"
