"""Prints what KiCad's own pcbnew module makes of a board, as rows of a key and its numbers."""
import json
import sys

import pcbnew

board = pcbnew.LoadBoard(sys.argv[1])
mm, rows = pcbnew.ToMM, []


def xy(point):
    return [mm(point.x), mm(point.y)]


def copper(item):
    names = [board.GetStandardLayerName(layer) for layer in item.GetLayerSet().CuStack() if board.IsLayerEnabled(layer)]
    return ",".join(sorted(names))


def add(*key, numbers=()):
    rows.append({"key": "|".join(key).replace("{slash}", "/"), "numbers": list(numbers)})


add("board", numbers=[board.GetCopperLayerCount(), mm(board.GetDesignSettings().GetBoardThickness())])
drawings, zones = list(board.GetDrawings()), list(board.Zones())
for footprint in board.GetFootprints():
    ref = footprint.GetReference()
    add("footprint", ref, "B.Cu" if footprint.IsFlipped() else "F.Cu", numbers=xy(footprint.GetPosition()) + [footprint.GetOrientationDegrees() % 360])
    drawings += list(footprint.GraphicalItems())
    zones += list(footprint.Zones())
    for pad in footprint.Pads():
        add("pad", ref, pad.GetNumber(), pad.GetNetname(),
            numbers=xy(pad.GetPosition()) + xy(pad.GetSize(pcbnew.F_Cu)) + xy(pad.GetDrillSize()) + [pad.GetOrientationDegrees() % 360])
        if pad.GetNetname():
            add("class", pad.GetNetname(), pad.GetNetClassName().split(",")[0])

for item in board.GetTracks():
    if item.GetClass() == "PCB_VIA":
        ends = sorted(board.GetStandardLayerName(layer) for layer in (item.TopLayer(), item.BottomLayer()))
        add("via", item.GetNetname(), *ends, numbers=xy(item.GetPosition()) + [mm(item.GetWidth(pcbnew.F_Cu)), mm(item.GetDrillValue())])
    else:
        add("track", item.GetNetname(), copper(item), numbers=xy(item.GetStart()) + [mm(item.GetWidth()), mm(item.GetLength())])

for zone in zones:
    filled = sum(zone.GetFilledPolysList(layer).Area() for layer in zone.GetLayerSet().Seq() if zone.HasFilledPolysForLayer(layer))
    add("zone", zone.GetNetname(), copper(zone), str(zone.GetIsRuleArea()).lower(), numbers=[abs(zone.Outline().Outline(0).Area()) / 1e12, filled / 1e12])

length = 0
for drawing in drawings:
    if drawing.GetLayer() != pcbnew.Edge_Cuts or drawing.GetClass() != "PCB_SHAPE":
        continue
    if drawing.GetShape() == pcbnew.SHAPE_T_RECTANGLE:
        length += 2 * (abs(drawing.GetRectangleWidth()) + abs(drawing.GetRectangleHeight()))
    elif drawing.GetShape() == pcbnew.SHAPE_T_CIRCLE:
        length += 6.283185307179586 * drawing.GetRadius()
    elif drawing.GetShape() == pcbnew.SHAPE_T_POLY:
        length += drawing.GetPolyShape().Outline(0).Length()
    else:
        length += drawing.GetLength()
        if drawing.GetShape() != pcbnew.SHAPE_T_BEZIER:
            add("edge", numbers=[(a + b) / 2 for a, b in zip(xy(drawing.GetStart()), xy(drawing.GetEnd()))] + [mm(drawing.GetLength())])
add("outline", numbers=[mm(length)])
with open(sys.argv[2], "w") as out:
    json.dump(rows, out)
