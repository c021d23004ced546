#!/bin/sh
# Makes a container image of an unpacked archive, from this machine's Java and C library, without a daemon or a registry.
# Its arguments are the version, the archive's folder, the tar file to write, and options for Maven.
set -eu
version=$1 home=$2 tar=$3
shift 3

case $(uname -s)/$(uname -m) in
  Linux/x86_64) architecture=amd64 ;;
  Linux/aarch64) architecture=arm64 ;;
  *) echo 'plesio: the container image is left out: it is built on Linux, on x86-64 or ARM64' >&2; exit 0 ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/runtime
mkdir -p "$root/etc" "$root/tmp" "$root/var/lib/plesio" "$root/usr/lib/locale" "$work/plesio/opt/plesio" "$work/classes"

# All of Java SE, since a game may use any of it.
"${JAVA_HOME:+$JAVA_HOME/bin/}jlink" --output "$root/opt/java" --no-header-files --no-man-pages --add-modules \
  java.se,jdk.charsets,jdk.crypto.ec,jdk.jcmd,jdk.jdwp.agent,jdk.jfr,jdk.localedata,jdk.management,jdk.naming.dns,jdk.net,jdk.unsupported,jdk.zipfs
"$root/opt/java/bin/java" -Xshare:dump >/dev/null

# What Java links to, and what the native code in the jars of Netty and SQLite does.
libc=$(dirname "$(ldd "$root/opt/java/bin/java" | awk '$1 ~ /^libc[.]/ { print $3 }')")
{
  find "$root/opt/java" -name '*.so' -o -name java -type f | xargs ldd | grep -o '[[:space:]]/[^ ]*' | grep -v "$root"
  ls "$libc/libdl.so.2" "$libc/librt.so.1" "$libc/libpthread.so.0" "$libc/libcrypt.so.1"
} | sort -u | xargs cp -L --parents --no-preserve=mode -t "$root"
# Without a UTF-8 locale, Java cannot open a file whose name has an accent.
cp -RL /usr/lib/locale/C.utf8 "$root/usr/lib/locale"
echo 'plesio:x:10001:10001::/var/lib/plesio:/nonexistent' >"$root/etc/passwd"

(cd "$home" && cp -R plesio.jar lib config LICENSE "$work/plesio/opt/plesio")

mvn --batch-mode --quiet --file "$(dirname "$0")/pom.xml" -Djib.disableUpdateChecks=true "-Djib.baseImageCache=$work/cache" \
  "-Djib.applicationCache=$work/cache" "-Dimage.work=$work" "-Dimage.version=$version" \
  "-Dimage.architecture=$architecture" "-Dimage.tar=$tar" "$@" jib:buildTar
