"""scikit-learn estimators that svmviz's own solvers train. Each has its certificate in `solution_`."""

from svmviz.errors import needing_extra

with needing_extra("svmviz.estimators"):
    from svmviz.estimators.classifiers import SVC, NuSVC
    from svmviz.estimators.one_class import OneClassSVM
    from svmviz.estimators.regressors import SVR, NuSVR

__all__ = ["SVC", "SVR", "NuSVC", "NuSVR", "OneClassSVM"]
