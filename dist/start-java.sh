# Replaces the shell with the JVM. Both launchers end here, once they have set $launcher, $lib, $classpath and $options.
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! command -v "$java" >/dev/null 2>&1; then
  echo "plesio: needs Java 17 or later (no $java; on Debian: apt install default-jre-headless)" >&2
  exit 2
fi
command=${1:-}
# shellcheck disable=SC2086 # JAVA_OPTS is a list of words
set -- ${JAVA_OPTS:-} "-Dlauncher.path=$launcher" -cp "$classpath" dev.plesio.cli.Main "$@"
given="${JAVA_OPTS:-} ${JDK_JAVA_OPTIONS:-} ${JAVA_TOOL_OPTIONS:-}"

# The class-data archive of this install and this Java, which the first node makes (see ClassArchive). It is code, so it
# must be the user's own.
cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/plesio/classes
archive=$cache/$({ echo "$launcher"; ls -Li "$(command -v "$java")"; } | cksum | cut -d ' ' -f 1).jsa
case $given in *-Xshare:* | *-XX:SharedArchiveFile* | *-XX:ArchiveClasses* | *-XX:AOT*) ;; *)
  if [ -O "$archive" ] && [ -z "$(find "$lib" -newer "$archive")" ]; then
    set -- "-XX:SharedArchiveFile=$archive" "-Dlauncher.archive=$archive" "$@"
  elif [ "$command" = server ] && classes=$(umask 077; exec 2>/dev/null; mkdir -p "$cache" && [ -O "$cache" ] && mktemp "$cache/tmp.XXXXXX"); then
    find "$cache" -name '*tmp*' -type f -mmin +10 -exec rm -f {} + 2>/dev/null || true
    set -- "-XX:DumpLoadedClassList=$classes" "-Dlauncher.classes=$classes" "-Dlauncher.archive=$archive" "$@"
  fi ;;
esac

case "$command $given" in
  *-XX:+Use*GC*) ;; # A JVM refuses two collectors, so the user's stands alone.
  'bots '* | 'demo '* | 'chaos '* | 'bench '* | 'lab '* | 'map '*) set -- "@$options/bots.options" "$@" ;;
  'server '*) [ "$(nproc 2>/dev/null)" != 1 ] || set -- "@$options/one-core.options" "$@" ;;
esac
exec "$java" "@$options/jvm.options" "$@"
