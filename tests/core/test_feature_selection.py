import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from hdiv_core import feature_divergences, h_divergence


class WeightedLogistic:
    """The loss by its definition, on rows of (value, class)."""

    def __init__(self, class_weight):
        self.class_weight = class_weight

    def minimum(self, x, weights):
        weights = weights * self.class_weight[x[:, 1].astype(int)]
        model = LogisticRegression(C=1e12, tol=1e-10, max_iter=1000).fit(x[:, :1], x[:, 1], weights)
        predicted = model.predict_proba(x[:, :1])
        return log_loss(x[:, 1], predicted, sample_weight=weights, normalize=False)


@pytest.mark.parametrize(("classes", "phi"), [(2, "min"), (3, "js"), (2, 2.0)])
def test_it_is_the_divergence_from_all_pairings_of_value_and_label(classes, phi):
    rng = np.random.default_rng(1)
    labels = rng.integers(classes, size=40)
    values = labels + rng.normal(size=40)
    weights = np.array([1.0, 5.0, 1.0])
    product = np.array([(value, label) for value in values for label in labels])
    loss = WeightedLogistic(weights / weights[labels].mean())
    expected = h_divergence(np.column_stack([values, labels]), product, loss, phi=phi)
    found = feature_divergences(values, labels, class_weight={1: 5}, phi=phi)
    assert found == pytest.approx([expected], abs=1e-6)


def test_categories_are_free_and_numbers_have_one_slope():
    table = pd.DataFrame({"text": list("abbc") * 5, "number": [1, 2, 2, 3] * 5})
    table["coded"] = table["number"].astype("category")
    table["constant"] = 7
    # The joint has no loss, and the mixture predicts the label with probability 3/4.
    entropy = -(0.75 * np.log(0.75) + 0.25 * np.log(0.25))
    found = feature_divergences(table, ["no", "yes", "yes", "no"] * 5)
    assert found == pytest.approx([entropy, 0, entropy, 0], abs=1e-9)


def test_the_weights_decide_which_feature_comes_first():
    labels = np.repeat([0, 1], 100)
    marks_some_0, marks_some_1 = np.arange(200) < 50, np.arange(200) >= 150
    x = np.column_stack([marks_some_0, marks_some_1])
    # With class 1 the safe guess, only a sure sign of class 0 changes the decision.
    assert feature_divergences(x, labels, class_weight={1: 10}).argmax() == 0
    assert feature_divergences(x, labels, class_weight={0: 10}).argmax() == 1


def test_units_and_perfect_separation_do_no_harm():
    values = np.arange(20.0)
    found = feature_divergences(np.column_stack([values, 1e200 * values + 1e201]), values > 9)
    assert 0.5 < found[0] < np.log(2)
    assert found[1] == pytest.approx(found[0], abs=1e-6)


@pytest.mark.parametrize(
    ("x", "labels", "weights", "message"),
    [
        ([1, np.nan, 3, 4], [0, 0, 1, 1], None, "row 1, column 0"),
        ([1, 2, 3, 4], [0, 1], None, "4 rows, but labels"),
        ([1, 2, 3, 4], ["a", None, "b", "b"], None, "labels has a missing value in row 1"),
        ([1, 2, 3, 4], [0, 0, 0, 0], None, "two or more classes"),
        ([1, 2, 3, 4], [0.1, 0.2, 0.3, 0.4], None, "a few ranges"),
        ([1, 2, 3, 4], [0, 0, 1, 1], {2: 1}, "names 2"),
        ([1, 2, 3, 4], [0, 0, 1, 1], {1: 0}, "positive"),
        ([], [], None, "rows and columns"),
    ],
)
def test_bad_input_is_named(x, labels, weights, message):
    with pytest.raises(ValueError, match=message):
        feature_divergences(x, labels, class_weight=weights)
