"""Figures from Mokhtari, Nédélec and De Loor (VISAPP 2022), which also quotes those of its competitors."""

# Table 1: percent accuracy on UOW.
ENCODINGS = {
    ("foot-to-foot", "bilinear"): 71.38,
    ("foot-to-foot", "area"): 70.54,
    ("head-to-feet", "bilinear"): 69.01,
    ("head-to-feet", "area"): 66.82,
    ("none", "bilinear"): 69.35,
    ("none", "area"): 68.88,
}
# Table 3: percent accuracy on OAD. The paper's own are without and with L1.
COMPETITORS = {
    "JCR-RNN (Li et al., 2016)": 78.8,
    "ST-LSTM (Liu et al., 2017)": 77.5,
    "Attention Net (Liu et al., 2017)": 78.3,
    "FSNet (Liu et al., 2019)": 81.3,
    "SSNet (Liu et al., 2019)": 82.8,
}
ACCURACY = (84.18, 86.81)
# Table 4: F1 on OAD.
F1_METHODS = ("SVM-SW", "RNN-SW", "CA RNN", "JCR-RNN", "The paper")
F1 = {
    "drinking": (0.15, 0.44, 0.58, 0.57, 0.67),
    "eating": (0.47, 0.55, 0.56, 0.52, 0.81),
    "writing": (0.65, 0.86, 0.75, 0.82, 0.85),
    "opening cupboard": (0.30, 0.32, 0.49, 0.50, 0.76),
    "washing hands": (0.56, 0.67, 0.67, 0.71, 0.92),
    "opening microwave oven": (0.60, 0.67, 0.47, 0.70, 0.96),
    "sweeping": (0.46, 0.59, 0.60, 0.64, 0.90),
    "gargling": (0.44, 0.55, 0.58, 0.62, 0.77),
    "throwing trash": (0.55, 0.674, 0.43, 0.46, 0.89),
    "wiping": (0.86, 0.75, 0.76, 0.78, 0.98),
}
