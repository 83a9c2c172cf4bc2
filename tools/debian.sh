# Shared by the scripts that use Debian's packages without installing them. They set `dir` first.

root=$dir/root lib=$dir/root/usr/lib/x86_64-linux-gnu

# apt, with its state kept under `dir`.
apt() {
  apt-get -qq -oAPT::Sandbox::User="$(id -un)" -oDir::Etc::SourceList="$dir/apt/sources.list" \
    -oDir::Etc::SourceParts="$dir/apt/none" -oDir::State::Lists="$dir/apt/lists" \
    -oDir::State::status="$dir/apt/status" -oDir::Cache="$dir/apt/cache" "$@"
}

# Usage: use_release deb|deb-src RELEASE
use_release() {
  local mirror
  mkdir -p "$dir"/{bin,apt/{lists/partial,cache/archives/partial,none}}
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | sed -n '\|/debian/$|p' | sed -n 1p)
  echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:-http://deb.debian.org/debian/} $2 main" \
    >"$dir/apt/sources.list"
  : >"$dir/apt/status"
  apt update
}

# Unpacks the packages named, and Mesa's drivers, into `root`.
unpack_with_drivers() {
  apt install -y --download-only --no-install-recommends "$@" patchelf \
    libvulkan1 mesa-vulkan-drivers libgl1 libegl1 libgles2 libgl1-mesa-dri
  mkdir -p "$root"
  printf '%s\0' "$dir"/apt/cache/archives/*.deb | xargs -0 -P2 -I{} dpkg -x {} "$root"
  rm -r "$dir/apt"
  # A library's own search path would hide the one that the programs hand down.
  patchelf --remove-rpath "$lib/libpulse.so.0" "$lib"/libLLVM.so.*
}

patchelf() { "$lib/ld-linux-x86-64.so.2" --library-path "$lib" "$root/usr/bin/patchelf" "$@"; }

# Usage: adopt PROGRAM OUTPUT. Makes a program run on the unpacked libraries.
adopt() {
  patchelf --output "$2" --set-interpreter "$lib/ld-linux-x86-64.so.2" --force-rpath --set-rpath "$lib:$lib/pulseaudio" "$1"
  chmod +x "$2"
}
