"""eleusis arena run --learners classifier.py:model --game delfy"""

from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

model = make_pipeline(SelectKBest(chi2, k=5), LogisticRegression(C=10))
