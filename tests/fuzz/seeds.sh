#!/bin/sh
# Makes real inputs for each fuzzer out of the labs. Usage: seeds.sh WRITE-MAP FOLDER
set -eu
write_map=$1
seeds=$2
program=$seeds/tree/programs/0
mkdir -p "$seeds/elf" "$seeds/map" "$seeds/archive" "$seeds/options" "$seeds/recording" \
    "$program"

for bits in 32 64; do
    gcc -m$bits -s -no-pie labs/whacky.c -o "$seeds/elf/fixed-$bits"
    gcc -m$bits -s -fpie -pie -z execstack labs/whacky.c -o "$seeds/elf/pie-$bits"
done

# The fuzzers are 64-bit programs, so these are the maps that they can open.
for lab in whacky locals alloca nested optimized; do
    for level in 0 2; do
        gcc -m64 -g -O$level -z execstack "labs/$lab.c" -o "$program/elf"
        "$write_map" "$program/elf" "$seeds/map/$lab-O$level"
    done
done

strip "$program/elf"
cp "$seeds/map/whacky-O0" "$program/map"
printf 'seed\0argument\0' > "$program/arguments"
echo input > "$program/stdin"
tar --format=ustar --blocking-factor=1 -C "$seeds/tree" -cf "$seeds/archive/one" programs

echo 'build/kernel-i386.elf view=json show=steps host virtio exit' > "$seeds/options/qemu"
echo 'view=stepper "lab=my lab.c" autoplay intel no-intro' > "$seeds/options/grub"
echo 'max-steps=5000000 error-exitcode=1 columns=80 rows=25' > "$seeds/options/numbers"

# Pieces of a tape: a call with its store, and a return by way of a library.
printf '\004\370\377\107\001\020\100\0\0\0\0\0\250' > "$seeds/recording/call"
printf '\120\004\010\0\021\0\020\123\0\0\0\0\0\0\0\0\021\005\360' > "$seeds/recording/library"
