#!/usr/bin/env bash
# Runs the kernel tests and small counts on each back end, emulating the processors that need it.
# Emulation checks results, not speed. All x86 processors run the program that `cargo test` builds, so
# only neon needs a build of its own.
#
# Usage: scripts/test-kernels.sh [native] [portable] [avx2] [neon] [skylake] [avx512]   (default: all)
#
# On an x86-64 Debian machine they need:
#   portable, avx2   qemu-user
#   neon             qemu-user, gcc-aarch64-linux-gnu, libc6-dev-arm64-cross, and Rust's
#                    aarch64-unknown-linux-gnu target (ARM_TOOLCHAIN may name a bin folder with it)
#   skylake, avx512  bochs, bochs-term, bochsbios, vgabios, isolinux, syslinux-common, genisoimage,
#                    cpio, binutils, root, and LINUX_IMAGE set to an x86-64 vmlinuz with a serial console
#
# Bochs 2.7 gets vgf2p8affineqb wrong, and vpcompressb with a full mask. So avx512 runs natively where
# it can. Elsewhere it leaves out the sweep's counts, and the test that compares those instructions with
# their model. The backtracker uses neither instruction.
set -euo pipefail
cd "$(dirname "$0")/.."

tests=(simd:: pairs:: loops:: small_counts backtrack::tests::on_every_kernel)

# Builds the library's tests for this machine, and prints the path of the program.
test_program() {
    cargo test --lib --no-run --message-format json-render-diagnostics |
        sed -n 's/.*"executable":"\([^"]*\)".*/\1/p'
}

# The arguments are the kernel that must be chosen, and the processor.
under_qemu() {
    local program
    program=$(test_program)
    QUEENS_EXPECT_KERNEL=$1 qemu-x86_64 -cpu "$2" "$program" "${tests[@]}"
}

on_arm() {
    PATH=${ARM_TOOLCHAIN:+$ARM_TOOLCHAIN:}$PATH QUEENS_EXPECT_KERNEL=neon \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
        cargo test --no-default-features --lib --target aarch64-unknown-linux-gnu \
        --target-dir target/arm -- "${tests[@]}"
}

# QEMU has no AVX-512, so Bochs boots Linux with the test program as its first process.
# The arguments are the processor, the instruction set that the sweep must choose on it, and any
# more for the test program.
under_bochs() (
    : "${LINUX_IMAGE:?set it to a Linux kernel image}"
    work=$(mktemp -d)
    bochs=
    trap 'kill -KILL $bochs 2>/dev/null || true; rm -rf "$work"' EXIT
    mkdir -p "$work/root/dev" "$work/disc"
    program=$(test_program)
    strip -o "$work/root/init" "$program"
    # The guest has no files but these: the program, its loader and its shared libraries.
    ldd "$program" | grep -o '/[^ ]*' | xargs cp --dereference --parents --target-directory "$work/root"
    cp "$LINUX_IMAGE" "$work/disc/linux"
    cd "$work"
    mknod root/dev/console c 5 1
    (cd root && find . | cpio --create --format=newc --quiet) >disc/initrd
    cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc/
    echo "default linux initrd=initrd console=ttyS0,115200 quiet nokaslr mitigations=off" \
        "cryptomgr.notests clearcpuid=xsaves,xsavec,pku,fsrm QUEENS_EXPECT_KERNEL=avx512" \
        "QUEENS_EXPECT_SIEVE=$2 -- --color=never ${tests[*]} ${*:3}" >disc/isolinux.cfg
    genisoimage -quiet -o disc.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc
    echo continue >debugger-commands
    touch serial.txt
    TERM=vt100 bochs -q -f /dev/null -rc debugger-commands 'megs: 256' \
        "cpu: model=$1, ips=50000000" 'display_library: term' \
        'romimage: file=/usr/share/bochs/BIOS-bochs-latest, options=fastboot' \
        'vgaromimage: file=/usr/share/bochs/VGABIOS-lgpl-latest' 'boot: cdrom' \
        'ata0-master: type=cdrom, path=disc.iso, status=inserted' 'clock: sync=none' \
        'com1: enabled=1, mode=file, dev=serial.txt' 'sound: driver=dummy' 'speaker: enabled=0' \
        </dev/null >bochs.txt 2>&1 &
    bochs=$!
    for _ in $(seq 900); do
        if grep -q 'Kernel panic' serial.txt || ! kill -0 "$bochs"; then break; fi
        sleep 1
    done
    kill -0 "$bochs" || tail bochs.txt
    grep -a '^test ' serial.txt
    # Linux reports the first process's exit status as it halts.
    grep -q 'Attempted to kill init! exitcode=0x00000000' serial.txt
)

on_icelake() {
    if grep -qsw avx512_vbmi2 /proc/cpuinfo; then
        QUEENS_EXPECT_KERNEL=avx512 QUEENS_EXPECT_SIEVE=icelake cargo test --lib -- "${tests[@]}" --include-ignored
    else
        echo "test-kernels.sh: the sweep's AVX-512 code needs a real processor, and is left out" >&2
        under_bochs corei7_icelake_u icelake --skip sweep::
    fi
}

[[ $# -gt 0 ]] || set -- native portable avx2 neon skylake avx512
for backend in "$@"; do
    echo "== $backend"
    case $backend in
    native) cargo test --lib -- "${tests[@]}" ;;
    portable) under_qemu portable Nehalem ;;
    avx2) under_qemu avx2 Haswell ;;
    neon) on_arm ;;
    skylake) under_bochs corei7_skylake_x avx2 ;;
    avx512) on_icelake ;;
    *)
        echo "test-kernels.sh: no back end is called $backend" >&2
        exit 2
        ;;
    esac
done
echo "passed: $*"
