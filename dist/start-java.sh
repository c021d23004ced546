# Replaces the shell with the JVM. Both launchers end here, once they have set $launcher, $classpath and $options.
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! command -v "$java" >/dev/null 2>&1; then
  echo "plesio: needs Java 17 or later (no $java; on Debian: apt install default-jre-headless)" >&2
  exit 2
fi
command=${1:-}
# shellcheck disable=SC2086 # JAVA_OPTS is a list of words
set -- ${JAVA_OPTS:-} "-Dlauncher.path=$launcher" -cp "$classpath" dev.plesio.cli.Main "$@"
case "$command ${JAVA_OPTS:-} ${JDK_JAVA_OPTIONS:-} ${JAVA_TOOL_OPTIONS:-}" in
  *-XX:+Use*GC*) ;; # A JVM refuses two collectors, so the user's stands alone.
  'bots '* | 'demo '* | 'chaos '* | 'bench '* | 'lab '* | 'map '*) set -- "@$options/bots.options" "$@" ;;
  'server '*) [ "$(nproc 2>/dev/null)" != 1 ] || set -- "@$options/one-core.options" "$@" ;;
esac
exec "$java" "@$options/jvm.options" "$@"
