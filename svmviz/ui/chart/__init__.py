"""The one chart of the docks. A subclass of `Chart` sets its axes and implements `draw`:

class RocChart(Chart):
    def draw(self, plot: Plot) -> None:
        plot.curve(self.fpr, self.tpr, plot.style.pen(plot.theme.accent, 2), "ROC")

chart.set_axes(Axis(0, 1, "false positives", percent_ticks), Axis(0, 1, "recall", percent_ticks))
"""
