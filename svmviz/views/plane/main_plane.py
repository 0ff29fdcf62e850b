"""The plane that shows the document's own figure, and on which the points are edited."""

from svmviz.live.document import Document
from svmviz.views.plane.editing import EraseTool, PairTool, PointTool, SprayTool
from svmviz.views.plane.plane import PlanePart
from svmviz.views.plane.tools import PanTool, Tool

_TOOLS: dict[str, type[Tool]] = {
    "point": PointTool,
    "pair": PairTool,
    "spray": SprayTool,
    "erase": EraseTool,
    "pan": PanTool,
}


class MainPlane(PlanePart):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "canvas")
        self.tools = {name: tool(self) for name, tool in _TOOLS.items()}
        self._model_type = document.scene.model_type
        document.figure_changed.connect(self._show_document_figure)
        document.replaced.connect(self._choose_limits)
        document.scene_changed.connect(self._keep_tool_usable)
        document.replaced.connect(self._forget_new_class)
        self._show_document_figure()
        self._choose_limits()
        self.use_default_tool()

    def request_figures(self) -> None:
        """Have the document compute its figures for this plane's viewport. Nothing is solved before."""
        self.viewport_changed.connect(self._send_viewport)
        self._send_viewport()

    def use_tool(self, name: str) -> None:
        self.set_tool(self.tools[name])

    def use_default_tool(self) -> None:
        self.use_tool(self.document.scene.task.tools[0])

    def _keep_tool_usable(self) -> None:
        scene, is_brush = self.document.scene, self.tool in (self.tools["spray"], self.tools["erase"])
        if scene.model_type is not self._model_type or (is_brush and not scene.has_own_axes):
            self._model_type = scene.model_type
            self.use_default_tool()

    def _forget_new_class(self) -> None:
        if self.document.label >= len(self.document.scene.classes):
            self.document.label = 1

    def _send_viewport(self) -> None:
        self.document.set_viewport(self.viewport)

    def _show_document_figure(self) -> None:
        self.show_figure(self.document.figure)

    def _choose_limits(self) -> None:
        self.finish()
        self.fit_to_data()
        if self.document.scene.limits:
            self.move_to(self.document.scene.limits)
