# Shared by the scripts in this folder. Those that build or install set $root first.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/millrace

fail() {
  echo "$*" >&2
  exit 1
}

jdk_version() {
  [ -x "$1/bin/javac" ] && sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release" 2>/dev/null
}

# Exports JAVA_HOME: the caller's own JDK if it is new enough, or else another that is installed.
use_jdk() {
  local on_path="" home version
  if command -v javac >/dev/null; then
    on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
  fi
  for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home ~/.sdkman/candidates/java/* ~/.jdks/*; do
    version=$(jdk_version "$home") || continue
    if [ "${version:-0}" -ge 21 ]; then
      export JAVA_HOME=$home
      return
    fi
  done
  fail "Millrace needs a JDK, version 21 or later, and none was found." \
    "Install one (for example 'apt install openjdk-21-jdk' or 'brew install openjdk'), or point JAVA_HOME at it."
}

# build_if_stale STAMP MODULES: packages the modules unless STAMP is newer than every source file.
build_if_stale() {
  local stamp=$1 modules=$2
  shift 2
  if [ -f "$stamp" ] && [ -z "$(find "$root" \( -name target -o -name node_modules -o -name .git \) -prune -o \
    -type f \( -name pom.xml -o -path '*/src/main/*' -o -path '*/deploy/*' \) -newer "$stamp" -print -quit)" ]; then
    return
  fi
  echo "Building $modules. The first build takes a few minutes." >&2
  (cd "$root" && bin/mvn --quiet --batch-mode -Dquick --projects "$modules" --also-make "$@" package </dev/null >&2)
  touch "$stamp"
}

# Installs Azurite and Microsoft's JavaScript client, which tests and benchmarks run against.
install_node_tools() {
  local stamp=$root/tools/node_modules/.installed
  [ "$stamp" -nt "$root/tools/package-lock.json" ] && return
  command -v npm >/dev/null || fail "This needs Node.js 20 or later, with npm, to run Azurite." \
    "Install it (for example 'apt install nodejs npm' or 'brew install node')."
  (cd "$root/tools" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
  touch "$stamp"
}
