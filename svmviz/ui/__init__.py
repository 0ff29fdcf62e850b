"""The window. No other package imports Qt."""

import os

# pyqtgraph and qtawesome would otherwise take a Qt binding that is already imported, or the first they find.
os.environ.update(PYQTGRAPH_QT_LIB="PySide6", QT_API="pyside6", FORCE_QT_API="1")
