"""Recording a user's kernel: what it prints, how it ends, its calls and stacks, and its views."""

import functools
import itertools
import re
import subprocess

import pytest

from harness import assert_refused, framewalk, of_type, printed, records, with_enough_time, write
from kernels import KERNELS, WIDE, Kernel
from stepper import END, Stepper

CORRECT = KERNELS | {
    "swap-frames": Kernel("recorded/swap_frames.c start.S", "pgp\n"),
    "paging": Kernel("recorded/paging.c start.S", "112233838871112"),
    "unseen": Kernel("recorded/unseen.c start.S", "7"),
    "processes": Kernel("recorded/processes.c start.S", "-abab"),
    "system-call": Kernel(f"recorded/system_call.c {WIDE}", "bsb"),
    "attribute": Kernel("recorded/attribute.c start.S -O2 -mgeneral-regs-only", "120"),
    "top": Kernel("hello.c recorded/top.S -m64 -mcmodel=kernel", KERNELS["hello"].output,
                  "recorded/top.ld"),
}
EXITS = {"nasm": 21, "paging": 0}


@functools.cache
def run(name, *options):
    kernel = CORRECT[name]
    return records(*kernel.arguments, "--show", "steps", "--stdin", "-", *options,
                   input=kernel.typed)


def turns(found):
    """Each stack and its calls as "1:inner<outer", in the order in which they ran."""
    seen = (f"{step['stack']}:{'<'.join(step['calls'])}" for step in of_type(found, "step"))
    return [turn for turn, _ in itertools.groupby(seen)]


def in_order(wanted, found):
    rest = iter(found)
    return all(each in rest for each in wanted)


def ending(way):
    return Kernel(f"recorded/endings.c start.S -DWAY={way}", "").arguments


@pytest.mark.parametrize("name", CORRECT)
def test_correct_kernel_prints_what_it_should_and_gets_no_finding(name):
    found = run(name)
    assert (found[0]["mode"], printed(found)) == ("kernel", CORRECT[name].output)
    assert of_type(found, "finding") == []
    status = ("exit", EXITS[name]) if name in EXITS else ("halt", 0)
    assert (found[-1]["status"], found[-1]["code"], found[-1]["complete"]) == (*status, True)


def test_step_0_is_the_entry_point_with_what_the_loader_left():
    for name, magic in ("hello", "0x2badb002"), ("hello-multiboot2", "0x36d76289"):
        first = of_type(run(name), "step")[0]
        assert (first["function"], first["offset"], first["regs"]["eax"]) == ("_start", 0, magic)


def test_the_screen_comes_before_the_end():
    screen = run("hello")[-2]
    assert (screen["type"], len(screen["lines"])) == ("screen", 25)
    assert screen["lines"][0].startswith("5 frames") and screen["lines"][24] == ""
    after_the_limit = records(*KERNELS["hello"].arguments, "--max-steps", 10)
    assert (after_the_limit[-2], printed(after_the_limit)) == (screen, KERNELS["hello"].output)


def test_the_screen_follows_its_start_address():
    assert records(*ending("scroll"))[-2]["lines"][0].startswith("second")


@pytest.mark.parametrize("name", ["timer", "x86-64-timer", "higher-half-timer"])
def test_a_handler_is_a_call_above_the_one_that_it_interrupts(name):
    calls = [turn.rsplit("<", 1)[0] for turn in turns(run(name))]
    assert in_order(["0:work<kernel_main", "0:on_timer_stub<work<kernel_main",
                     "0:on_timer<on_timer_stub<work<kernel_main", "0:work<kernel_main"], calls)


def test_the_tss_gives_a_handler_its_own_stack():
    handler = "2:on_system_call<on_system_call_stub<print<user_main"
    assert in_order(["0:kernel_main<_start", "1:user_main", handler, "1:print<user_main", handler,
                     "2:on_protection_fault_stub<user_main"], turns(run("ring3")))
    steps = of_type(run("ring3"), "step")
    entries = {step["function"]: int(step["cfa"], 16) - int(step["regs"]["esp"], 16)
               for step in steps if step["function"].endswith("_stub") and step["offset"] == 0}
    assert entries == {"on_system_call_stub": 4, "on_protection_fault_stub": 8}


def test_the_ist_and_syscall_lead_to_other_stacks_and_back():
    assert in_order(["1:on_breakpoint_stub<kernel_main<start_64", "0:kernel_main<start_64",
                     "2:user_main", "3:on_system_call<entry", "2:user_main",
                     "1:on_breakpoint_stub<user_main"], turns(run("system-call")))


def test_a_handler_in_c_has_no_arguments_in_the_place_of_cs_and_the_flags():
    steps = [step for step in of_type(run("attribute"), "step") if step["function"] == "on_fault"]
    above = [slot for step in steps for slot in step["slots"]
             if int(slot["address"], 16) >= int(step["cfa"], 16)]
    assert above and not {slot.get("name") for slot in above} & {"frame", "code"}


def test_threads_keep_their_calls_while_they_wait():
    waiting = "switch_to<schedule<on_timer<on_timer_stub<wait_for_interrupt<yield<"
    assert in_order([f"0:{waiting}kernel_main<_start", "1:worker", f"1:{waiting}worker", "2:worker",
                     f"0:{waiting}kernel_main<_start", f"1:{waiting}worker", "1:worker"],
                    turns(run("threads-preempted")))


def test_a_handler_may_return_to_another_task():
    found = turns(run("swap-frames"))
    lap = ["1:polite", "1:choose<yield_stub<polite", "2:greedy", "2:choose<timer_stub<greedy",
           "0:timer_stub<wait_for_interrupt<kernel_main<_start", "0:kernel_main<_start"]
    assert in_order(2 * lap, found)
    assert not [turn for turn in found if turn.count("_stub") > 1 or turn[0] > "2"]


def test_memory_follows_the_page_tables():
    log = framewalk("run", *CORRECT["paging"].arguments, "--show", "steps").stdout
    loads = re.findall(r"look\+\d+ +mov \(%eax\),%eax\n\s+MOV [^\n]*?\((\w+)\)", log)
    assert [int(value, 0) for value in loads] == [11, 22, 33, 0x800067]
    assert re.search(r"first\[1024\] = \{11, 0", log.split("Globals that were written")[1])


def told(name, function, offset):
    """The sentence of each step at that place, with the registers after it."""
    steps = of_type(run(name), "step")
    return [(step["sentence"], after["regs"]) for step, after in zip(steps, steps[1:])
            if (step["function"], step["offset"]) == (function, offset)]


def test_no_value_is_told_that_the_cpu_did_not_load_or_store():
    loads = [(re.findall(r"\((\d+)\)", sentence), int(regs["eax"], 16))
             for sentence, regs in told("unseen", "look", 4)]
    assert [shown for shown, _ in loads] == [[], [], ["12"], [], ["33"], ["22"], []]
    assert [loaded for _, loaded in loads[2:6]] == [12, 33, 33, 22]
    stores = [re.findall(r"stor\w+ (\d+)", sentence) for sentence, _ in told("unseen", "poke", 8)]
    assert stores == [[], [], [], ["12"], ["33"]]


def test_a_frame_where_no_ram_is_shows_no_contents():
    log = framewalk("run", *ending("call_without_ram"), "--at", "leave").stdout
    assert "in memory that is not recorded" in log and "return address -> 0x0" not in log
    steps = of_type(records(*ending("call_without_ram"), "--show", "steps"), "step")
    slots = [slot for step in steps if step["function"] == "out" for slot in step["slots"]]
    assert slots and {slot["bytes"] for slot in slots} == {""}


def test_overwritten_code_is_not_told_as_it_was():
    _, changed, *_, last = [step for step in of_type(run("unseen"), "step")
                            if step["function"] == "answer"]
    assert changed["text"] == "push $0x7" and changed["sentence"].startswith("PUSH put 7")
    assert re.match(r"RET pop\w+ the return address", last["sentence"])


def test_processes_with_stacks_at_one_address_keep_their_own_calls():
    found = [turn.split(":") for turn in turns(run("processes"))]
    assert {(stack, calls) for stack, calls in found if calls.startswith("yield")} == {
        ("0", "yield<kernel_main<_start"), ("2", "yield<first"), ("3", "yield<deeper<second")}
    assert {stack for stack, calls in found if "entry" in calls} == {"1"}
    log = framewalk("run", *CORRECT["processes"].arguments).stdout
    assert re.findall(r"Stack (\d) waits", log)[-2:] == ["0", "2"] and "OVERWRITTEN" not in log


def test_a_fault_is_repaired_and_a_foreign_program_is_one_step():
    found = turns(run("paging"))
    assert in_order(["0:on_fault<fault_stub<kernel_main<_start", "0:kernel_main<_start",
                     "0:run_user<kernel_main<_start", "1:on_call<on_call_stub"], found)
    assert {turn[0] for turn in found} == {"0", "1"}


def test_code_is_named_at_both_of_its_addresses():
    steps = [step for step in of_type(run("higher-half"), "step") if step["function"] == "_start"]
    starts = {int(step["pc"], 16) - step["offset"] for step in steps}
    assert max(starts) - min(starts) == 0xc0000000 and len(starts) == 2
    assert all(step["file"] == "higher_half.S" for step in steps)


@pytest.mark.parametrize("name", ["x86-64", "top"])
def test_a_call_in_32_bit_code_has_a_short_return_address(name):
    steps = of_type(run(name), "step")
    step = next(step for step in steps if step["function"] == "map_memory")
    (slot,) = step["slots"]
    assert (step["calls"], slot["kind"], slot["size"]) == (["map_memory", "_start"],
                                                           "return-address", 4)
    assert "_start+" in slot["value"] and step["text"].startswith("movl $0x")


@pytest.mark.parametrize("name", ["timer", "threads-preempted", "keyboard", "x86-64-timer"])
def test_two_runs_are_the_same(name):
    assert run(name) == run(name, "--no-intro")


@pytest.mark.parametrize("way, status, code, output, most_steps", [
    ("spin", "halt", 0, "", 30),
    ("spin_without_a_keyboard", "halt", 0, "", 100),
    ("spin_with_timer", "halt", 0, "", 5000),
    ("sleep_with_timer", "halt", 0, "", 5000),
    ("count_ticks", "halt", 0, "late\n", 8000),
    ("await_ticks", "halt", 0, "late\n", 4000),
    ("await_second", "halt", 0, "late\n", 600),
    ("count_in_the_fpu", "halt", 0, "late\n", 800),
    ("drain_the_keyboard", "halt", 0, "late\n", 800),
    ("power_off", "halt", 0, "", 30),
    ("reboot", "reset", 0, "", 40),
    ("leave", "exit", 42, "", 40),
    ("divide_without_a_handler", "reset", 139, "", 300),
    ("jump_nowhere", "timeout", 124, "", 30),
])
def test_ending(way, status, code, output, most_steps):
    found = records(*ending(way), "--stdin", "-", input="never asked for\n")
    assert (found[-1]["status"], found[-1]["code"], printed(found)) == (status, code, output)
    assert found[-1]["steps"] <= most_steps


def test_a_kernel_that_never_waits_gets_its_input_too():
    found = records(*ending("count_until_a_key"), "--max-steps", 100, "--stdin", "-", input="q")
    assert (printed(found), found[-1]["status"]) == (str(0x10), "halt")


def test_a_key_waits_for_the_handler_that_reads_it():
    assert printed(records(*ending("listen_late"), "--stdin", "-", input="q")) == f"{0x10}{0x90}"


def test_the_quiet_time_is_an_option_and_is_named():
    result = framewalk("run", *ending("spin_with_timer"), "--quiet-time", "0.32", "--show", "steps")
    assert (result.returncode, len(re.findall(r"\n +\d+  on_timer  ", result.stdout))) == (0, 6)
    assert "for 320 ms" in " ".join(result.stdout.split())
    assert_refused(framewalk("run", *ending("spin"), "--quiet-time", "0"), "--quiet-time")


@pytest.mark.parametrize("way", ["print_for_ever", "count_for_ever"])
def test_a_busy_kernel_times_out(way):
    def check(seconds):
        found = records(*ending(way), "--max-steps", 100, "--timeout", seconds)
        end = found[-1]
        assert (end["status"], end["steps"], end["complete"]) == ("timeout", 100, False)

    with_enough_time(check)


def test_only_the_named_code_is_stepped():
    found = run("threads-preempted", "--only", "schedule,worker")
    assert printed(found) == KERNELS["threads-preempted"].output
    assert in_order(["0:schedule", "1:worker", "1:schedule<worker", "2:worker", "0:schedule",
                     "1:schedule<worker", "1:worker"], turns(found))
    assert {step["function"] for step in of_type(found, "step")} == {"schedule", "worker"}
    by_file = of_type(run("hello", "--only", "start.S"), "step")
    assert {step["function"] for step in by_file} == {"_start"}


def test_only_gives_a_return_address_only_to_assembly_that_was_called():
    def kinds(name, function):
        steps = of_type(run(name, "--only", function), "step")
        return {slot["kind"] for step in steps for slot in step["slots"]}

    assert "return-address" in kinds("unseen", "look")
    assert "return-address" not in kinds("processes", "entry") and kinds("processes", "entry")
    assert turns(run("processes", "--only", "entry")) == ["0:entry"]


def test_a_64_bit_kernel_in_a_32_bit_file_is_refused(tmp_path):
    elf = KERNELS["x86-64-timer"].build(tmp_path)
    subprocess.run(["objcopy", "-O", "elf32-i386", elf], check=True)
    assert_refused(framewalk("run", elf), "64-bit file")


def test_only_refuses_what_it_cannot_find(tmp_path):
    assert_refused(framewalk("run", *KERNELS["hello"].arguments, "--only", "nobody"), "nobody")
    process = write(tmp_path / "main.c", "int main(void) { return 0; }")
    assert_refused(framewalk("run", process, "--only", "main"), "--only", "kernel")


@pytest.mark.parametrize("name", ["timer", "x86-64-timer"])
def test_our_own_kernel_tells_the_same_from_the_parcel(name):
    arguments = "run", *KERNELS[name].arguments, "--no-intro"
    inside = framewalk(*arguments, env={"FRAMEWALK_KERNEL_OPTIONS": "explain=kernel"})
    assert "on_timer" in inside.stdout and inside.stdout == framewalk(*arguments).stdout


def test_the_stepper_and_the_pictures_show_a_kernel(tmp_path):
    with Stepper(*KERNELS["hello"].arguments) as stepper:
        assert "_start" in stepper.text
        stepper.press(END)
        assert "halted" in stepper.text
    svg, page = tmp_path / "k.svg", tmp_path / "k.html"
    framewalk("run", *KERNELS["timer"].arguments, "--at", "on_timer", "--svg", svg, "--html", page)
    assert all(name in svg.read_text() for name in ("on_timer", "work")) and page.stat().st_size
