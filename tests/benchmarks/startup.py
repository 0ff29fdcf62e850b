"""The time from the start of Python to a first result, with an empty code cache and with a full one."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def watch(began):
    """In the process under test: start as the command line does, and report from the event loop."""
    from PySide6.QtCore import QTimer

    from svmviz import cli
    from svmviz.live import jit_warmup
    from svmviz.ui import app
    from tests.benchmarks.pauses import Pauses

    def once_painted():
        (window,) = (widget for widget in app.application().topLevelWidgets() if widget.isVisible())
        window.canvas.viewport().repaint()
        times, pauses, timer = [time.time() - began], Pauses(), QTimer(window, interval=10)

        def poll():
            if len(times) == 1 and window.solution is not None:
                window.canvas.viewport().repaint()
                times.append(time.time() - began)
            if len(times) == 2 and jit_warmup.is_ready():
                print(*times, time.time() - began, pauses.worst)
                timer.stop()
                window.close()

        timer.timeout.connect(poll)
        timer.start()

    app.application()
    QTimer.singleShot(0, once_painted)
    cli.main([])


def run():
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "points.csv")
        table.write_text(
            "".join(f"{k % 7},{k % 11},{'ab'[k % 7 + k % 11 + k % 3 > 9]}\n" for k in range(100))
        )

        def python(cache, *arguments):
            places = {"SVMVIZ_CACHE": f"{folder}/{cache}", "SVMVIZ_STATE": f"{folder}/state"}
            environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, **places}
            command = [sys.executable, *arguments]
            return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout

        def window():
            return list(map(float, python("window", "-m", __name__, str(time.time())).split()))

        def fit():
            began = time.time()
            python("command", "-m", "svmviz", "fit", str(table))
            return time.time() - began

        first, second = window(), window()
        for cache, (shown, boundary, compiled, pause) in (("Empty", first), ("Full", second)):
            print(
                f"{cache} cache: window {shown:.2f} s, boundary {boundary:.2f} s, "
                f"compiled code at {compiled:.1f} s, worst pause {pause * 1e3:.0f} ms"
            )
        print(f"First boundary, empty over full: {first[1] / second[1]:.2f}")
        empty = fit()
        wait = "from svmviz.engine.runtime import compilation; compilation.wait_if_large(10**6)"
        python("command", "-c", wait)
        full = fit()
        print(
            f"svmviz fit, 100 points: empty cache {empty:.2f} s, full {full:.2f} s, ratio {empty / full:.2f}"
        )


if __name__ == "__main__":
    watch(float(sys.argv[1]))
