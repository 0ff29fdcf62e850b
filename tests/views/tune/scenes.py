"""Generated scenes, and their arrays and folds for scikit-learn."""

from sklearn.model_selection import PredefinedSplit

from svmviz.engine.selection.folds import assign_folds
from svmviz.scene import edits, holdout
from svmviz.scene.generators import generated
from svmviz.scene.scene import Recipe, Scene
from svmviz.scene.training import inputs, training_split


def made(name, count=40, noise=0.45, share=0.0, **settings):
    scene = edits.configure(generated(Scene(), Recipe(name, count, noise, 3)), **settings)
    return holdout.hold_out(scene, share) if share else scene


def parts(scene):
    """X and y to train on, X and y to test on, and the folds."""
    points, task = scene.points, scene.settings.task
    X, y, test = inputs(scene), points.items[:, -1] if task == "regress" else points.labels, points.held_out
    folds = PredefinedSplit(assign_folds(training_split(scene).examples, scene.model_type))
    return X[~test], y[~test], X[test], y[test], folds
