"""File ▸ Publish and Copy link, and opening a pasted link. Their code is loaded on first use."""

from functools import partial

from svmviz.ui.host import Host


def _publish(host: Host) -> None:
    from svmviz.ui.features.publish.form import PublishForm

    (host.findChild(PublishForm) or PublishForm(host)).show()


def _copy_link(host: Host) -> None:
    from svmviz.ui.features.publish.links import copy_link

    copy_link(host)


def _open_link(host: Host, address: str) -> None:
    from svmviz.ui.features.publish.links import open_link

    open_link(host, address)


def install(host: Host) -> None:
    tip = "Write a web site with your scenes and lessons, which students use with no install"
    host.add_command("publish", "File", "Publish…", partial(_publish, host), tip=tip)
    tip = "The address that opens this scene, or this step of a lesson, on your site"
    host.add_command("copy_link", "File", "Copy link", partial(_copy_link, host), tip=tip)
    host.link_pasted.connect(partial(_open_link, host))
