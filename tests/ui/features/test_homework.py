"""The form for homework sheets, and the questions and lessons that the builder takes."""

from svmviz.lessons import course
from svmviz.ui.features.lessons.builder import Builder
from svmviz.ui.features.lessons.sheets_form import SheetsForm
from svmviz.ui.features.lessons.step_form import CHOICES, TYPED
from svmviz.ui.progress_dialog import ProgressDialog
from tests.ui.driver import wait_until
from tests.ui.features.test_lessons import Student
from tests.ui.file_dialogs import answer, choose


def test_sheets_are_made_from_the_menu_and_cancelling_leaves_the_old_ones(app, tmp_path):
    app.command("make_sheets")
    form = app.window.findChild(SheetsForm)
    form.ids.setPlainText("Ada\nAda")
    app.widget("sheets_make").click()
    assert "again on line 2" in form.problem.text()
    form.ids.setPlainText("Ada\nGrace")
    app.widget("sheets_make").click()
    choose(app, tmp_path)
    wait_until(lambda: form.job and not form.job.busy, 60)
    table = (tmp_path / "answers.csv").read_text("utf-8")
    assert table.count("Grace,") == 5 and (tmp_path / "key.pdf").read_bytes().startswith(b"%PDF")
    app.command("make_sheets")
    form.ids.clear()
    form.count.setValue(2000)
    app.widget("sheets_make").click()
    choose(app, tmp_path)
    next(each for each in app.widget("replace_sheets").buttons() if each.text() == "Replace").click()
    wait_until(lambda: app.window.findChild(ProgressDialog), 20)
    app.window.findChild(ProgressDialog).reject()
    assert not form.job.busy
    app.document.jobs.close()  # which waits for the work to stop
    assert (tmp_path / "answers.csv").read_text("utf-8") == table


def previewed(app, builder):
    app.widget("builder_preview").click()
    wait_until(lambda: not builder.job.busy)
    assert builder.problem.text() == "" and builder.isVisible()
    return Student(app)


def test_the_builder_makes_options_and_typed_answers_and_previews_them(app):
    app.command("build_lesson")
    builder = app.window.findChild(Builder)
    app.widget("builder_take").click()
    app.widget("builder_question").setPlainText("Which?")
    app.widget("builder_answering").setCurrentIndex(CHOICES)
    for name, text in (("say_1", "This"), ("why_1", "Look again."), ("say_2", "That")):
        app.widget(f"builder_{name}").setPlainText(text)
    app.widget("builder_if_2").setCurrentText("Right")
    student = previewed(app, builder)
    assert student.check(0).sentence == "No. Look again." and student.check(1).right
    app.widget("builder_answering").setCurrentIndex(TYPED)
    app.widget("builder_number").setText("3/4")
    previewed(app, builder).type_wrongly_then_rightly(0.75)


def test_the_builder_opens_a_lesson_after_asking_about_the_draft(app):
    app.command("build_lesson")
    builder = app.window.findChild(Builder)
    app.widget("builder_take").click()
    builder.open_lesson(course.files()[3])
    answer(app, "unsaved_draft", "Discard")
    wait_until(lambda: not builder.job.busy)
    builder.steps.setCurrentRow(1)
    assert builder.title.text() == course.titles()[3] and not app.window.unsaved.works.get(".svmviz-draft")
    assert previewed(app, builder).player.step.title == builder.steps.item(1).text()
