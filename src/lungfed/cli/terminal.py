"""The terminal: results go to stdout; progress and problems to stderr."""

import _thread
import logging
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console

if TYPE_CHECKING:
    from lungfed.data.validation import Problem


_LOG_INTERVAL_SECONDS = 10.0
_INTERRUPT_DELAY_SECONDS = 0.05

# Output includes names from users' data, so markup, emoji codes and highlighting are disabled.
stdout_console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
stderr_console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def escape_control_characters(text: str) -> str:
    """Return `text` with its control characters escaped, so that no terminal interprets them."""
    return "".join(
        char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text
    )


def print_lines(*lines: str) -> None:
    stdout_console.print(escape_control_characters("\n".join(lines)))


def show_problems(problems: Iterable[Problem], console: Console, max_details: int | None) -> None:
    for problem in problems:
        colour = "red" if problem.severity == "error" else "yellow"
        console.print(f"{problem.severity.capitalize()}: ", style=f"bold {colour}", end="")
        console.print(escape_control_characters(problem.format_message(max_details)))


class _TerminalHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix, style = ("Warning: ", "yellow") if record.levelno >= logging.WARNING else ("", "")
        stderr_console.print(prefix + escape_control_characters(record.getMessage()), style=style)


def _repeat_lost_interrupt(error: sys.UnraisableHookArgs) -> None:
    """Python discards an exception in a finaliser. If that was a Ctrl-C, raise it again later."""
    if error.exc_type is KeyboardInterrupt:
        threading.Timer(_INTERRUPT_DELAY_SECONDS, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(error)


@contextmanager
def handle_long_job(
    resume_advice: str | None = "run the same command with --resume",
) -> Iterator[None]:
    """Print lungfed's log messages. After Ctrl-C, print `resume_advice` and exit with 130."""
    log = logging.getLogger("lungfed")
    log.handlers, log.propagate = [_TerminalHandler()], False
    log.setLevel(logging.INFO)
    sys.unraisablehook = _repeat_lost_interrupt
    try:
        yield
    except KeyboardInterrupt:
        advice = f" To continue, {resume_advice}." if resume_advice else ""
        stderr_console.print(f"Interrupted.{advice}")
        raise SystemExit(130) from None


def show_progress[T](items: Iterable[T], task: str, total: int) -> Iterator[T]:
    """Yield `items` while showing a progress bar, or periodic lines if stderr is not a terminal."""
    from rich import progress as bars

    task = escape_control_characters(task)  # It may contain a slide's file name.
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        bars.TextColumn("left"),
    )
    with bars.Progress(
        *columns, console=stderr_console, transient=True, disable=not stderr_console.is_terminal
    ) as bar:
        task_id = bar.add_task(task, total=total)
        state, next_log_seconds = bar.tasks[0], _LOG_INTERVAL_SECONDS
        for done_count, item in enumerate(items, 1):
            yield item
            bar.advance(task_id)
            elapsed = state.elapsed or 0
            if not stderr_console.is_terminal and done_count < total and elapsed > next_log_seconds:
                next_log_seconds = elapsed + max(_LOG_INTERVAL_SECONDS, elapsed / 5)
                stderr_console.print(
                    f"{task}: {done_count:,} of {total:,}, {state.time_remaining or 0:.0f} s left"
                )
