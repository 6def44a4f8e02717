"""eleusis arena run --learners classifier.py:model,sklearn.svm:SVC --game delfy"""

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

model = make_pipeline(StandardScaler(), LogisticRegression(C=0.3))
