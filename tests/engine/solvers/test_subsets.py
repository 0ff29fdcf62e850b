"""Subsets that are solved together on one Gram matrix give the models that they give alone."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

from svmviz.engine.data.training_set import TrainingSet
from svmviz.engine.results.subsets import Subsets
from svmviz.engine.runtime.slices import finish
from svmviz.engine.settings import Settings
from svmviz.engine.training.solve import solve, start, train
from svmviz.engine.training.subsets import SubsetTrainer
from svmviz.errors import InputError
from tests.engine.solvers.problems import MODELS, problem


def overlapping(examples, sizes):
    """Subsets with uneven weights, of which some are 0."""
    random = np.random.default_rng(0)
    rows = np.concatenate([random.permutation(len(examples))[:size] for size in sizes])
    weights = random.choice([0.0, 0.5, 1.0, 1.0, 2.0], len(rows))
    return Subsets(rows, np.cumsum([0, *sizes]), examples.targets[rows], weights)


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "rbf + linear"])
@pytest.mark.parametrize("model", [name for name in MODELS if name != "rank"])
def test_each_subset_gets_the_model_that_it_gets_alone(model, kernel):
    settings = Settings(kernel=kernel, gamma=0.3, coef0=1.0, **MODELS[model])
    examples = problem(0, 320, settings.task, columns=3)
    examples.items[:] += 1.5
    trainer, subsets, solved = SubsetTrainer(examples, settings), overlapping(examples, [30, 320, 70]), None
    for C in (0.3, 1.0, 5.0, 2.0):
        solved = finish(trainer.solve(subsets, C, solved))
        everywhere, stacked = solved.decision_at(np.arange(320)), solved.functions()(examples.items)
        for k in range(3):
            alone, own = solve(subsets.training_set(examples, k), replace(settings, C=C)), solved.model(k)
            assert own.status == solved.statuses[k] == alone.status == "optimal"
            close = {"atol": 1e-4 * (1 + np.abs(alone.decision).max())}
            for f in (everywhere[k], stacked[k], own.function(examples.items)):
                np.testing.assert_allclose(f, alone.function(examples.items), **close)
            np.testing.assert_allclose(solved.decision[subsets.entries(k)], alone.decision, **close)
            np.testing.assert_allclose(solved.b[k], own.b, **close)
            objectives = [solved.primal[k], solved.dual[k], own.primal, own.dual]
            assert objectives == pytest.approx([alone.primal] * 4, rel=3e-6)


@pytest.mark.parametrize("chosen", [{"C": math.inf}, {"C": 1e11, "kernel": "linear"}, {"kernel": "sigmoid"}])
def test_what_the_batch_cannot_certify_gets_its_own_status(chosen):
    examples, settings = problem(1, 60, noise=2), Settings(gamma=0.5, **chosen)
    subsets = overlapping(examples, [12, 60, 40])
    solved = finish(SubsetTrainer(examples, settings).solve(subsets))
    assert solved.statuses == [solve(subsets.training_set(examples, k), settings).status for k in range(3)]


def test_a_subset_with_one_class_is_refused():
    examples = problem(0, 40)
    rows = np.concatenate([np.arange(40), np.flatnonzero(examples.targets > 0)])
    subsets = Subsets(rows, np.array([0, 40, 60]), examples.targets[rows], np.ones(60))
    with pytest.raises(InputError, match="needs both classes"):
        finish(SubsetTrainer(examples, Settings()).solve(subsets))


def clouds(count, classes):
    random, labels = np.random.default_rng(0), np.arange(count) % classes
    items = random.normal(size=(classes, 8))[labels] + random.normal(size=(count, 8))
    return TrainingSet(items, labels * 1.0, np.ones(count), class_count=classes)


def test_a_model_of_many_classes_keeps_no_gram_matrix():
    model = finish(train(clouds(1200, 4), Settings()))
    stored = pickle.dumps(model)
    assert len(stored) < 1200 * 1200
    assert pickle.loads(stored).machines[3].model.primal == model.machines[3].model.primal


def test_a_batch_can_be_shown_while_it_runs():
    examples = clouds(1500, 40)
    run, states = start(examples, Settings()), 0
    run.work()
    while not run.done:
        if states % 3 == 0:
            state = run.fit()
            fit = state.machines[5].model
            assert state.status == "running"
            np.testing.assert_allclose(fit.function(fit.examples.items), fit.decision, atol=1e-9)
        states += 1
        run.work()
    assert run.fit().status == "optimal"


def test_with_no_free_support_vector_a_machine_predicts_from_the_middle_of_its_interval():
    for seed in range(60):
        items = np.random.default_rng(seed).normal(size=(30, 2))
        items[0] *= 1e3  # so that γ is tiny, and nearly every α is at a bound
        examples = TrainingSet(items, np.arange(30.0) % 3, np.ones(30), class_count=3)
        model = finish(train(examples, Settings(C=1000.0, multiclass="ovr")))
        own = [machine.model.function(items) for machine in model.machines]
        np.testing.assert_allclose(model.function.machine_functions(items), own, atol=1e-6)
