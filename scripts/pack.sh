#!/usr/bin/env bash
# Builds a queens for Linux that needs no libraries, and packs it with the manual page, the completions,
# the scripts, the docs and the licences. It prints the archive's path.
#
# Usage: scripts/pack.sh
# It needs Rust, a C compiler, and the C library's static form: libc6-dev on Debian, glibc-static on Fedora.
set -euo pipefail
cd "$(dirname "$(realpath "$0")")/.."

target=$(rustc --print host-tuple)
[[ $target == *-linux-* ]] || { echo "pack.sh: run this on Linux" >&2 && exit 2; }
out=$(realpath -m "${CARGO_TARGET_DIR:-target}")

# With a target named, the flag leaves build scripts and macros alone. It also replaces any flags of
# the user's, since the program must not be tuned to this machine's processor.
CARGO_ENCODED_RUSTFLAGS=-Ctarget-feature=+crt-static \
    cargo build --release --locked --target "$target" --target-dir "$out"
queens=$out/$target/release/queens

name=$("$queens" --version | tr ' ' -)-${target%%-*}-linux
folder=$out/pack/$name
rm -rf "$folder"
mkdir -p "$folder"/{scripts,completions,licences}
strip -o "$folder/queens" "$queens"
"$queens" man >"$folder/queens.1"
"$queens" completions bash >"$folder/completions/queens.bash"
"$queens" completions zsh >"$folder/completions/_queens"
"$queens" completions fish >"$folder/completions/queens.fish"
cp -r scripts/{common.sh,ssh-*.sh,slurm-count.sh,recount.py,phoronix} "$folder/scripts"
cp -r README.md CHANGELOG.md LICENSE-* docs "$folder"

# The licence of each crate that is linked in, from its own source.
cargo vendor --locked --quiet --versioned-dirs "$out/pack/sources" >/dev/null
cargo tree --locked --edges normal,no-proc-macro --prefix none --format '{p} {l}' |
    sed '1d; s/ (\*)$//' | sort -u >"$folder/licences/crates.txt"
while read -r crate version _; do
    (cd "$out/pack/sources" && find "$crate-${version#v}" -type f \
        \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'unlicense*' \) -print0 |
        xargs -0r cp --parents -t "$folder/licences")
done <"$folder/licences/crates.txt"
cat >"$folder/licences/README.txt" <<TEXT
Beside the crates in crates.txt, the program holds Rust's standard library (MIT or Apache-2.0), and
the C library of $target. The GNU C Library is under the LGPL, version 2.1 or later:
https://www.gnu.org/software/libc/. To link the program with another version of it, run
scripts/pack.sh in the source of queens.
TEXT

tar --create --gzip --owner=0 --group=0 --numeric-owner --file "$folder.tar.gz" -C "$out/pack" "$name"
echo "$folder.tar.gz"
