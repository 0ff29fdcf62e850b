from PySide6.QtWidgets import QLabel

from tests.ui.file_dialogs import idle, open_file, pick


def test_a_guessed_encoding_is_shown_and_can_be_changed(open_app, tmp_path):
    app = open_app(settle=False)
    (tmp_path / "t.csv").write_bytes("a,b,kind\n1,2,řeřicha\n2,1,řeřicha\n4,5,x\n5,4,x\n".encode("cp1250"))
    assert "preview" in open_file(app, tmp_path / "t.csv")
    assert app.widget("open_encoding").currentText() == "Central European (cp1250)"
    assert "cp1250" in app.widget("notes").toPlainText()
    pick(app, "open_encoding", "utf-8")
    question = idle(app)["ambiguity"]
    assert "not valid utf-8" in question.findChild(QLabel).text()
    question.setTextValue("Western European (cp1252)")
    question.accept()
    preview = idle(app)["preview"]
    assert app.widget("open_encoding").currentData() == "cp1252"
    preview.accept()
    idle(app)
    assert set(app.scene.class_names) == {"øeøicha", "x"}
