"""Presenter mode."""

from svmviz.ui.features.presenter.presenter_mode import Presenter
from svmviz.ui.host import Host


def install(host: Host) -> None:
    Presenter(host)
