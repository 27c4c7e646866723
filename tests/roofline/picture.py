"""Checks the roofline of triads.c, which comes on stdin."""
import itertools
import re
import sys
from xml.etree import ElementTree

plot = ElementTree.parse(sys.stdin).find("{*}g")
texts = []
for text in plot.findall("{*}text"):
    x, y, angle = map(int, re.findall(r"-?\d+", text.get("transform")))
    texts.append((text.text, x, y, angle, text.get("class")))
names = [text[0] for text in texts]

for roof in "scalar .* GFLOP/s", "vector .* GFLOP/s", "memory .* GB/s":
    assert any(re.fullmatch(roof, name) for name in names), roof
for number in range(12):
    assert f"<script>&'\"\\xff\\x01 in a long name {number}" in names, names
assert "triad" in names, names

boxes = [(name, x, x + 7.2 * len(name), y) for name, x, y, angle, style in texts
         if angle == 0 and "start" in style]
for one, other in itertools.combinations(boxes, 2):
    assert one[2] < other[1] or other[2] < one[1] or abs(one[3] - other[3]) >= 12, (one, other)

# The rings of the regions and of the function stand at 1/12 of a FLOP for each byte.
ticks = {name: x for name, x, _, _, style in texts if "middle" in style}
twelfth = ticks["1"] - 1.0792 * (ticks["1"] - ticks["0.1"])
rings = [int(circle.get("cx")) for circle in plot.findall("{*}circle[@fill='none']")]
assert sum(abs(x - twelfth) <= 3 for x in rings) >= 13, (twelfth, rings)
