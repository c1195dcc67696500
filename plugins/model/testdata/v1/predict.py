"""Prints what numpy predicts for rows.csv: python3 predict.py NAME.json > NAME.csv"""

import csv
import json
import sys

import numpy as np

with open(sys.argv[1]) as file:
    model = json.load(file)
with open("rows.csv") as file:
    rows = list(csv.DictReader(file))


def encode(row):
    for column in model["columns"]:
        cell = row[column["name"]]
        if "categories" in column:
            yield from (cell == category for category in column["categories"])
        else:
            yield float(cell or column["fill"])


x = np.array([list(encode(row)) for row in rows], float)
if "network" in model:
    network = model["network"]
    activate = {"relu": lambda z: z.clip(0), "tanh": np.tanh, "sigmoid": lambda z: 1 / (1 + np.exp(-z))}[network["activation"]]
    x = (x - network["shift"]) * network["scale"]
    for layer in network["layers"]:
        y = x @ layer["weights"] + layer["biases"]
        x = activate(y)
    if "classes" not in model:
        y = network["label_shift"] + network["label_scale"] * y[:, 0]
elif "centroids" in model:
    y = ((x[:, None] - model["centroids"]) ** 2).sum(2).argmin(1)
else:
    y = x @ np.transpose(model["weights"]) + model["intercept"]

classes = model.get("classes", [])
print("prediction", *(f"p_{name}" for name in classes), sep=",")
for answer in y:
    if classes:
        odds = np.exp(answer if answer.ndim else [0, answer])
        print(classes[odds.argmax()], *(odds / odds.sum()), sep=",")
    else:
        print(answer)
