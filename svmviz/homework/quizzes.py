"""The sheets as quizzes: Moodle XML with embedded answers (cloze), and a QTI 1.2 package for Canvas."""

import hashlib
import io
import zipfile
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from xml.etree.ElementTree import Element, tostring

from svmviz.homework.assignment import Assignment
from svmviz.homework.problems import CONVENTIONS
from svmviz.homework.questions import ChoiceQuestion, NumberQuestion, Question, tolerance
from svmviz.homework.sheet import ProblemPart, Sheet, SheetProblem

Figures = Mapping[str, bytes]  # a PNG for each problem, by its `figure_name`

_INSTRUCTIONS = f"{CONVENTIONS} Type each number as a decimal, to three significant figures or more."
_FIGURE_WIDTH = 360  # pixels
_RESPONSE = "response1"


def figure_name(sheet: Sheet, problem: SheetProblem) -> str:
    return f"sheet{sheet.position:03}-problem{problem.number}.png"


def _element(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    for each in content:
        if isinstance(each, str):
            element.text = each
        else:
            element.append(each)
    return element


def _document(root: Element) -> bytes:
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, "unicode").encode()


def _paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{escape(line.strip())}</p>" for line in lines)


def _introduction(problem: SheetProblem, figure_address: str) -> str:
    figure = f'<img src="{figure_address}" alt="The points of the problem on a grid" width="{_FIGURE_WIDTH}">'
    return f"{_paragraphs(problem.given)}<p>{figure}</p>{_paragraphs([_INSTRUCTIONS])}"


def _task(part: ProblemPart) -> str:
    return _paragraphs([f"({part.letter}) {part.text}"])


def _decimal(value: float) -> str:
    """With no exponent."""
    return f"{value + 0.0:.8f}".rstrip("0").removesuffix(".")


def _cloze(question: Question) -> str:
    """A field such as {2:NUMERICAL:=0.5:0.0025~%0%-0.5:0.0025#feedback}."""
    if isinstance(question, ChoiceQuestion):
        kind = "MULTIRESPONSE_H" if question.several else "MULTICHOICE"
        answers = ["=" * (option in question.right) + option for option in question.options]
    else:
        kind, right = "NUMERICAL", float(question.value)
        answers = [f"={_decimal(right)}:{_decimal(tolerance(right))}"]
        answers += [
            f"%0%{_decimal(value)}:{_decimal(tolerance(value))}#Wrong: {slip}."
            for slip, value in question.wrong_values.items()
        ]
    return f"{escape(question.label)}: {{{question.marks}:{kind}:{'~'.join(answers)}}}"


def _moodle_question(sheet: Sheet, problem: SheetProblem, figures: Figures) -> Element:
    name = figure_name(sheet, problem)
    text = _introduction(problem, f"@@PLUGINFILE@@/{name}")
    for part in problem.parts:
        text += f"{_task(part)}<p>{' &emsp; '.join(map(_cloze, part.questions))}</p>"
    figure = _element("file", b64encode(figures[name]).decode(), name=name, path="/", encoding="base64")
    return _element(
        "question",
        _element("name", _element("text", f"{problem.title}, sheet {sheet.position:03}")),
        _element("questiontext", _element("text", text), figure, format="html"),
        _element("generalfeedback", _element("text", _paragraphs(problem.solution)), format="html"),
        type="cloze",
    )


def moodle_xml(assignment: Assignment, sheets: Sequence[Sheet], figures: Figures) -> bytes:
    """A category for each problem, from which a quiz can draw one variant at random."""
    quiz = Element("quiz")
    # A single slash separates categories, and Moodle strips what looks like a tag from their names.
    title = escape(assignment.title, quote=False).strip("/").replace("/", "//")
    for variants in zip(*(sheet.problems for sheet in sheets), strict=True):
        path = f"$course$/top/{title}/{variants[0].number}. {variants[0].title}"
        quiz.append(_element("question", _element("category", _element("text", path)), type="category"))
        quiz.extend(_moodle_question(*pair, figures) for pair in zip(sheets, variants, strict=True))
    return _document(quiz)


def _material(text: str, kind: str = "text/html") -> Element:
    return _element("material", _element("mattext", text, texttype=kind))


def _item(ident: str, title: str, kind: str, marks: int, *content: Element) -> Element:
    """Canvas takes the kind of question, and its marks, from these two fields."""
    fields = (
        _element("qtimetadatafield", _element("fieldlabel", label), _element("fieldentry", entry))
        for label, entry in (("question_type", kind), ("points_possible", str(marks)))
    )
    metadata = _element("itemmetadata", _element("qtimetadata", *fields))
    return _element("item", metadata, *content, ident=ident, title=title)


def _comparison(tag: str, value: str) -> Element:
    return _element(tag, value, respident=_RESPONSE)


def _qti_number(question: NumberQuestion) -> tuple[str, Element, Element]:
    """The kind of question, its field, and the condition for a right answer."""
    right, margin = float(question.value), tolerance(question.value)
    box = _element("render_fib", _element("response_label", ident="answer1"), fibtype="Decimal")
    low, high = (
        _comparison("vargte", _decimal(right - margin)),
        _comparison("varlte", _decimal(right + margin)),
    )
    return (
        "numerical_question",
        _element("response_str", box, ident=_RESPONSE, rcardinality="Single"),
        _element("or", _comparison("varequal", _decimal(right)), _element("and", low, high)),
    )


def _qti_choice(question: ChoiceQuestion) -> tuple[str, Element, Element]:
    labels, right, wrong = [], [], []
    for index, option in enumerate(question.options, 1):
        labels.append(_element("response_label", _material(option, "text/plain"), ident=f"option{index}"))
        chosen = _comparison("varequal", f"option{index}")
        right.append(chosen) if option in question.right else wrong.append(_element("not", chosen))
    cardinality = "Multiple" if question.several else "Single"
    field = _element(
        "response_lid", _element("render_choice", *labels), ident=_RESPONSE, rcardinality=cardinality
    )
    if question.several:
        return "multiple_answers_question", field, _element("and", *right, *wrong)
    return "multiple_choice_question", field, right[0]


def _qti_question(ident: str, problem: SheetProblem, part: ProblemPart, question: Question) -> Element:
    kind, field, condition = (
        _qti_number(question) if isinstance(question, NumberQuestion) else _qti_choice(question)
    )
    score = _element("decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100")
    full_score = _element("setvar", "100", action="Set", varname="SCORE")
    rule = _element("respcondition", _element("conditionvar", condition), full_score, **{"continue": "No"})
    text = f"{_task(part)}<p><strong>{escape(question.label)}:</strong></p>"
    return _item(
        f"{ident}_{problem.column(part, question)}",
        problem.column(part, question),
        kind,
        question.marks,
        _element("presentation", _material(text), field),
        _element("resprocessing", _element("outcomes", score), rule),
    )


def _qti_quiz(ident: str, title: str, sheet: Sheet) -> bytes:
    items = []
    for problem in sheet.problems:
        heading = f"Problem {problem.number}. {problem.title}"
        text = _introduction(problem, f"%24IMS-CC-FILEBASE%24/images/{ident}/{figure_name(sheet, problem)}")
        presentation = _element("presentation", _material(text))
        items.append(_item(f"{ident}_{problem.number}", heading, "text_only_question", 0, presentation))
        items += [
            _qti_question(ident, problem, part, each) for part in problem.parts for each in part.questions
        ]
    assessment = _element(
        "assessment", _element("section", *items, ident="root_section"), ident=ident, title=title
    )
    return _document(
        _element("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    )


def qti_package(assignment: Assignment, sheets: Sequence[Sheet], figures: Figures) -> bytes:
    """A quiz for each sheet. A Canvas question holds one number, and a random draw would mix the sheets."""
    packed, resources = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:

        def add(ident: str, kind: str, path: str, data: bytes) -> None:
            archive.writestr(path, data)
            file = _element("file", href=path)
            resources.append(_element("resource", file, identifier=ident, type=kind, href=path))

        for sheet in sheets:
            title = f"{assignment.title}, sheet {sheet.position:03}"
            # Canvas replaces what it imported earlier under the same identifier, or path of an image.
            content = repr([title, *(problem.given for problem in sheet.problems)])
            ident = f"svmviz_{hashlib.sha256(content.encode()).hexdigest()[:16]}"
            add(ident, "imsqti_xmlv1p2", f"{ident}/{ident}.xml", _qti_quiz(ident, title, sheet))
            for problem in sheet.problems:
                name = figure_name(sheet, problem)
                add(f"{ident}_figure{problem.number}", "webcontent", f"images/{ident}/{name}", figures[name])
        schema = _element("schema", "IMS Content"), _element("schemaversion", "1.1.3")
        manifest = _element(
            "manifest",
            _element("metadata", *schema),
            _element("organizations"),
            _element("resources", *resources),
            identifier="svmviz",
            xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
        )
        archive.writestr("imsmanifest.xml", _document(manifest))
    return packed.getvalue()
