"""Homework that is easily explained wrongly."""

import re

import pytest

from harness import framewalk, of_type, printed, records, write


def log_of(*args):
    return " ".join(framewalk("run", *args, "--no-intro").stdout.split())


def test_newer_instructions_run_or_are_named(tmp_path, bits):
    source = write(tmp_path / "a.c", r"""#include <stdio.h>
        typedef int eight __attribute__((vector_size(32)));
        int main(int n, char **v) {
            unsigned leading, trailing, rest;
            asm("lzcnt %3,%0; tzcnt %4,%1; blsr %3,%2"
                : "=&r"(leading), "=&r"(trailing), "=&r"(rest) : "r"(17), "r"(0));
            eight a = {1, 2, 3, 4, 5, 6, 7, n}, b = a * a + a;
            printf("%u %u %u %d %d\n", leading, trailing, rest, b[6], b[7]);
            asm("vpaddd %zmm0,%zmm0,%zmm0");
        }""")
    found = records(source, bits, "-mavx2", "--show", "summary")
    assert printed(found) == "27 32 16 56 2\n"
    (finding,) = of_type(found, "finding")
    assert "instruction set AVX-512" in finding["message"] and "-march=native" in finding["message"]


def test_blsi_carries_unless_its_result_is_zero(tmp_path, bits):
    source = write(tmp_path / "a.s", ".globl main\nmain: xor %eax, %eax; mov $12, %ecx\n"
                   "blsi %ecx, %edx; adc %eax, %eax; xor %ecx, %ecx\n"
                   "blsi %ecx, %edx; adc %eax, %eax; ret\n")
    assert framewalk("run", source, bits, "--show", "summary").returncode == 0b10


def test_the_precision_of_fsin_is_told(tmp_path, bits):
    source = write(tmp_path / "a.s", ".globl main\nmain: fld1; fsin; fstp %st; ret\n")
    assert "only the precision of a double" in log_of(source, bits, "--show", "summary")


def test_syscall_in_a_32_bit_program(tmp_path):
    source = write(tmp_path / "a.s", ".globl _start\n_start: mov $60, %eax; syscall\n")
    (finding,) = of_type(records(source, "-m32", "--show", "summary"), "finding")
    assert "is for 64-bit programs" in finding["message"] and "-m64" in finding["message"]


def test_a_handler_leaves_the_upper_halves_of_avx_alone(tmp_path, bits):
    source = write(tmp_path / "a.c", """#include <signal.h>
        void handle(int n) { asm("vzeroall"); }
        int main(void) {
            int all[8];
            signal(SIGTRAP, handle);
            asm("vpcmpeqd %%ymm7,%%ymm7,%%ymm7; int3; vmovdqu %%ymm7,%0" : "=m"(all));
            return all[0] + all[7] + 5;
        }""")
    assert framewalk("run", source, bits, "--show", "summary").returncode == 3


def test_the_trap_flag_is_hidden_and_printf_takes_only_its_arguments(tmp_path, bits):
    code = {"-m32": "push (%esp); push $format; call printf\nadd $8, %esp",
            "-m64": "mov $39, %eax; syscall; mov (%rsp), %esi; or %r11d, %esi; mov $format, %edi;"
                    "xor %eax, %eax; call printf\nnop"}[bits]
    source = write(tmp_path / "a.s", '.globl main\n.data\nformat: .string "%x\\n"\n.text\n'
                   f"main: xor %eax, %eax; pushf\n{code}\npopf; ret\n")
    log = log_of(source, bits, "--at", "a.s:7")
    assert "| 246 " in log and "pushed flags: 0x246" in log
    assert log.count("outgoing for printf") == {"-m32": 2, "-m64": 0}[bits]


def test_a_push_that_outlasts_an_unknown_function_is_no_argument(tmp_path):
    source = write(tmp_path / "a.s", ".globl main\nmain: push $7; push $8; push $0\n"
                   "call sched_getscheduler\nadd $4, %esp\nsub $4, %esp; add $12, %esp; ret\n")
    assert log_of(source, "-m32", "--at", "a.s:3").count("outgoing for sched_getscheduler") == 1


@pytest.mark.parametrize("code, last", [
    ("mov $60, %eax\nmov $9, %edi", "mov $0x9,%edi"), ("xor %eax, %eax; jmp 1f\nnop\n1:", "nop"),
    ("nop\ncall f\n.section .init,\"ax\"\n.section .text.unlikely\nf: xor %eax, %eax; ret", "call"),
    ("nop\ncall getchar", "call")])
def test_running_off_the_end(tmp_path, bits, code, last):
    source = write(tmp_path / "a.s", f".globl _start\n_start: {code}\n")
    (finding,) = of_type(records(source, bits, "--show", "summary"), "finding")
    assert finding["message"].startswith(f"The program ran past its last instruction, `{last}")
    assert "(a.s:3): no exit call follows" in finding["message"]


def test_main_without_ret_is_told_even_if_it_gets_home(tmp_path, bits):
    source = write(tmp_path / "a.s", ".globl main\n.balign 4\nmain: nop; nop\nxor %eax, %eax\n")
    (note,) = of_type(records(source, bits, "--show", "summary"), "note")
    assert "ran past its last instruction" in note["message"] and "no ret" in note["message"]


@pytest.mark.parametrize("last", ["mov $1, %eax", "call leaf", "call getpid"])
def test_a_function_runs_into_its_neighbour(tmp_path, bits, last):
    source = write(tmp_path / "a.s", f".globl main\nleaf: ret\nfirst: {last}\n"
                   "second: mov $5, %eax; ret\nmain: call second; call first; ret\n")
    found = records(source, bits, "--show", "summary", "--ignore", "stack-misaligned")
    (note,) = of_type(found, "note")
    assert note["message"].startswith(f"first ran past its last instruction, `{last.split()[0]}")
    assert "went on into second" in note["message"]
    assert not of_type(found, "finding") and found[-1]["code"] == 5


def test_an_exit_call_does_not_run_into_the_next_function(tmp_path):
    source = write(tmp_path / "a.s", ".globl _start\n_start: call f\n"
                   "mov $1, %eax; xor %ebx, %ebx; int $0x80\nf: ret\n")
    found = records(source, "--show", "summary")
    assert found[-1]["code"] == 0 and not of_type(found, "note")


@pytest.mark.parametrize("typed", ["0", "5", "-5"])
def test_what_scanf_fills_is_one_local_whichever_bytes_change(tmp_path, typed):
    source = write(tmp_path / "a.s", '.globl main\nformat: .string "%ld"\nmain: sub $264, %rsp\n'
                   "mov $format, %edi; lea 8(%rsp), %rsi; xor %eax, %eax; call scanf\n"
                   "add $264, %rsp; ret\n")
    found = records(source, "-m64", "--at", "a.s:5", "--stdin", write(tmp_path / "in", typed))
    slots = of_type(found, "stack")[0]["frames"][0]["slots"]
    assert [(slot["size"], slot["value"]) for slot in slots if slot["kind"] == "local"] == [
        (8, typed)]


@pytest.mark.parametrize("code, cause", [
    ("xor %ecx, %ecx; xor %edx, %edx", "divided by zero."),
    ("mov $10, %ecx; mov $77, %edx", "too large to hold. The dividend's upper")])
def test_a_divide_error_has_one_cause(tmp_path, bits, code, cause):
    source = write(tmp_path / "a.s", f".globl main\nmain: {code}; div %ecx; ret\n")
    (finding,) = of_type(records(source, bits, "--show", "summary"), "finding")
    assert cause in finding["message"]


def test_a_library_is_not_called_privileged(tmp_path):
    source = write(tmp_path / "a.c", "#include <stdio.h>\n"
                   "int main(void) { puts((char *)0x4141414141414141); }\n")
    (finding,) = of_type(records(source, "-m64", "--show", "summary"), "finding")
    assert "wild pointer" in finding["message"] and "privileged" not in finding["message"]


def test_a_jump_to_a_label_below_another_function_is_no_tail_call(tmp_path, bits):
    source = write(tmp_path / "a.s", ".globl main\nmain: call pick; ret\n"
                   "pick: xor %eax, %eax; jz done; call helper; ret\nhelper: ret\ndone: ret\n")
    steps = of_type(records(source, bits, "--show", "steps"), "step")
    assert {step["calls"][0] for step in steps} == {"main", "pick"}


def test_pthread_join_writes_a_whole_pointer(tmp_path):
    source = write(tmp_path / "a.c", """#include <pthread.h>
        void *work(void *p) { return p; }
        int main(void) { pthread_t t; int r; pthread_create(&t, 0, work, 0);
        pthread_join(t, (void **)&r); }""")
    (finding,) = of_type(records(source, "-m64", "--show", "summary"), "finding")
    assert (finding["kind"], finding["line"]) == ("out-of-bounds", 4)


def test_ret_from_the_entry_point(tmp_path, bits):
    for name, flags in ("_start", []), ("main", ["-nostdlib"]):
        source = write(tmp_path / "a.s", f".globl {name}\n{name}: ret\n")
        (finding,) = of_type(records(source, bits, *flags, "--show", "summary"), "finding")
        assert f"nobody called {name}" in finding["message"] and "argc" in finding["message"]


def test_code_among_the_data(tmp_path, bits):
    source = write(tmp_path / "a.asm", "global main\nsection .data\nn: dd 1\nmain: ret\n")
    result = framewalk("run", source, bits)
    assert result.returncode == 139 and "main lies in .data, which is not code" in result.stdout


def test_an_optimised_array_keeps_its_bytes_and_inlining_is_told(tmp_path):
    source = write(tmp_path / "a.c", """static int square(int x) { return x * x; }
        __attribute__((noinline)) static int idle(int n) { return n + 1; }
        __attribute__((noinline)) int sum(int *a, int n) {
            int s = 0; idle(n); while (n--) s += square(a[n]); return s; }
        int main(int argc, char **argv) { int a[4] = {argc, 2, 3, 4}; return sum(a, argc + 3); }""")
    log = log_of(source, "-m64", "-O2", "--at", "sum")
    assert "int a[4] = {1, 2, 3, 4}" in log and "-> a in main" in log
    assert "inlined square into sum." in log and "left no code of idle." in log
    assert "inlined it" in framewalk("run", source, "-O2", "--at", "square").stderr


def test_arrays_recursion_and_padding(tmp_path, bits):
    source = write(tmp_path / "a.c", """int down(int n) { return n ? down(n - 1) : 0; }
        int main(void) {
            char small[2][3] = {{0, 5, 6}, {1, -2, 3}}, text[8] = "hi", empty[4] = "";
            signed char marks[3] = {72, 105, 0};
            for (int n = 2; n < 3; n++) {
                int grid[n][n + 1];
                for (int i = 0; i < 6; i++) grid[i / 3][i % 3] = i;
            }
            return down(2);
        }""")
    log = log_of(source, bits)
    for words in ("{{0, 5, 6}, {1, -2, 3}}", 'text[8] = "hi"', 'empty[4] = ""', "grid[1][1]",
                  "int grid[2][3] = {{0, 1, 2}, {3,", "-> down's frame at depth 2",
                  "marks[3] = {72 'H', 105 'i', 0 "):
        assert words in log
    for stack in of_type(records(source, bits), "stack"):
        for frame in stack["frames"]:
            assert "padding padding" not in " ".join(slot["kind"] for slot in frame["slots"])


def test_a_run_of_elements_is_not_counted_beyond_what_was_read(tmp_path):
    source = write(tmp_path / "a.c", "int few[20] = {1}, many[9000] = {1};\nint main(void) {}\n")
    log = log_of(source)
    assert "few[20] = {1, 0 <repeats 19 times>}" in log
    assert re.search(r"many\[9000\] = {1, 0 <repeats \d+\+ times>, \.\.\.}", log)


def test_a_frame_is_drawn_before_its_loop_of_pops(tmp_path, bits):
    cx = {"-m32": "%ecx", "-m64": "%rcx"}[bits]
    source = write(tmp_path / "a.s", f".globl main\nmain: mov $3, %ecx\n1: push {cx}; loop 1b\n"
                   f"mov $3, %eax\n2: pop {cx}; dec %eax; jnz 2b\nret\n")
    (stack,) = of_type(records(source, bits), "stack")
    assert [slot["value"] for slot in stack["frames"][0]["slots"][1:]] == ["3", "2", "1"]


def test_a_function_that_gcc_splits_is_not_said_to_be_inlined_into_itself(tmp_path):
    source = write(tmp_path / "split.c", """#include <stdio.h>
        void work(int x) { if (x < 100) return;
            for (int i = 0; i < x; i++) { printf("%d", i); puts("a"); puts("b"); printf("%d", x); }
        }
        int main(int count, char **words) { work(count); work(count + 1); }""")
    log = " ".join(framewalk("run", source, "-O2", "--show", "summary").stdout.split())
    assert "work into main" in log and "work into work" not in log


def test_only_a_structs_last_array_takes_the_rest(tmp_path, bits):
    source = write(tmp_path / "a.c", """#include <stdlib.h>
        struct marked { int a; int *mark[0]; char text[0]; long b, c; };
        struct open { int n; char rest[]; } filled = {2, "ab"};
        struct outer { struct open first; int z; } outer = {{1}, 65};
        int main(void) {
            struct marked local = {1, .b = 66, 3}, *block = malloc(sizeof *block);
            *block = local;
            block->b = (long)malloc(4);
            return 0; }""")
    log = log_of(source, bits, "--at", "a.c:9")
    for words in ("local = {a = 1, mark = {}, text = {}, b = 66, c = 3}",
                  'filled = {n = 2, rest = "ab"}', "outer = {first = {n = 1, rest = {}}, z = 65}"):
        assert words in log
    heap = log[log.index("heap block 1: struct marked"):]
    assert "c = 3" in heap and "mark[" not in heap and "mark =" not in heap and "text" not in heap


@pytest.mark.parametrize("name", ["a.c", "a.cpp"])
def test_a_finding_says_when_the_compiler_chose_the_function(tmp_path, name):
    source = write(tmp_path / name, r"""#include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            FILE *one = fopen("1", "w"), *two = fopen("2", "w");
            char *text = (char *)calloc(1, 4), *other = (char *)calloc(1, 4), unset[2];
            fclose(one), fclose(two), free(text), free(other);
            fputs("hello", one);
            fwrite("hello", 1, 5, two);
            printf("%s\n", text);
            puts(other);
            printf("%c", unset[0]); }""")
    assert [(finding["line"], re.findall(r"The compiler chose (\w+) in place", finding["message"]))
            for finding in of_type(records(source, "-w"), "finding")] == [
        (7, ["fwrite"]), (8, []), (9, ["puts"]), (10, []), (11, ["putchar"])]


def test_a_thunk_is_not_said_to_have_fewer_checks(tmp_path, bits):
    source = write(tmp_path / "a.cpp", """struct A { virtual ~A() {} };
        struct B { virtual B *self() = 0; virtual ~B() {} };
        struct C : A, B { C *self() override { return this; } };
        int main() { B *b = new C; delete b->self(); }""")
    found = records(source, bits, "--show", "steps")
    assert any("thunk to" in step["function"] for step in of_type(found, "step"))
    assert found[-1]["fewer_checks"] == []
