import numpy as np

from svmviz.engine.data.training_set import TrainingSet


def sample(task, seed, count=60, columns=2, weighted=True):
    """Noisy examples in read-only arrays, as a scene gives them. Some have weight 0."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, columns))
    score = x[:, 0] + 0.5 * x[:, -1] ** 2 - 0.5 + 0.5 * rng.normal(size=count)
    y, pairs = (score if task == "regress" else np.where(score > np.median(score), 1.0, -1.0)), None
    if task == "rank":
        pairs = np.array([rng.choice(count, 2, replace=False) for _ in range(2 * count)])
        pairs, y = np.take_along_axis(pairs, np.argsort(-score[pairs]), axis=1), np.ones(2 * count)
    weights = rng.choice([0, 0.5, 1, 1, 2], len(y)) if weighted else np.ones(len(y))
    for array in (x, y, weights):
        array.flags.writeable = False
    return TrainingSet(x, y, weights, pairs)
