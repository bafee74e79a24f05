"""Reads from plain Node's native backtraces the phase in which each line is printed.

Run by gdb: PROGRAMS='a.js b.js' RESULTS=folder gdb -batch -x native-phases.py node
For each program it writes RESULTS/NAME.tsv, with a line of output, a tab and its phase in each row.
gdb cannot unwind through JavaScript, but the constructor of the scope in which Node makes each
callback has a clean backtrace.
"""
import os

import gdb

PHASES = {
    "uv__run_timers": "timers",
    "uv__run_pending": "pending",
    "uv__io_poll": "poll",
    "uv__run_check": "check",
    "uv__finish_close": "close",
    "uv__run_closing_handles": "close",
    "node::HandleWrap::OnClose": "close",
    "node::LoadEnvironment": "main",
    "node::StartExecution": "main",
}

state = {"phase": "main", "rows": []}


def phase_in_backtrace():
    callers = []
    frame = gdb.newest_frame()
    while frame is not None and len(callers) < 40:
        callers.append((frame.name() or "").split("(")[0].split(".")[0])
        frame = frame.older()
    for name in callers:
        if name in PHASES:
            return PHASES[name]
    # Inlined, the pending pass leaves uv_run to call a stream's watcher itself.
    if "uv_run" in callers and callers[callers.index("uv_run") - 1] in ("uv__stream_io", "uv__io_cb"):
        return "pending"
    return None


def on_main_thread():
    return gdb.selected_thread().ptid[1] == gdb.selected_inferior().pid


class Scope(gdb.Breakpoint):
    def stop(self):
        if on_main_thread():
            state["phase"] = phase_in_backtrace() or state["phase"]
        return False


class Exit(gdb.Breakpoint):
    def stop(self):
        if on_main_thread():
            state["phase"] = "exit"
        return False


class Write(gdb.Breakpoint):
    def stop(self):
        fd, address, length = (int(gdb.parse_and_eval(name)) for name in ("$edi", "$rsi", "$rdx"))
        if fd == 1:
            text = bytes(gdb.selected_inferior().read_memory(address, length)).decode()
            state["rows"] += [f"{line}\t{state['phase']}\n" for line in text.splitlines()]
        return False


gdb.execute("set breakpoint pending on")
gdb.execute("handle SIGPIPE SIGCHLD nostop noprint pass")
Scope("node::InternalCallbackScope::InternalCallbackScope")
Exit("node::EmitProcessBeforeExit")
Write("write")
for program in os.environ["PROGRAMS"].split():
    state.update(phase="main", rows=[])
    gdb.execute(f"run {program} >/dev/null 2>&1")
    with open(f"{os.environ['RESULTS']}/{os.path.basename(program)}.tsv", "w", encoding="utf-8") as file:
        file.writelines(state["rows"])
