from svmviz.draw.box import Box
from svmviz.draw.painter import TextRecorder
from svmviz.draw.style import Style
from svmviz.draw.table import Table, TableLine


def test_a_column_of_text_keeps_its_distance_from_the_numbers_before_it():
    table, recorder, places = Table().fill((), [TableLine(("#1", "0.25", "−1"))]), TextRecorder(Style()), {}
    table.text_columns = 0, 2
    recorder.text = lambda text, at, *_, **__: places.update({text: at[0]})
    table.paint(recorder, Box(0, 0, 600, 100))
    assert places["−1"] - places["0.25"] > 20  # where the one starts, and where the other ends
