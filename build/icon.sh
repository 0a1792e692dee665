#!/usr/bin/env bash
# Draws the icon with ImageMagick. The result is committed, so only a change of design needs this.
set -euo pipefail
cd "$(dirname "$0")/.."

rows=(
  '...##'
  '..#..'
  '#####'
  '..#..'
  '...##'
)

draw="fill '#131416' roundrectangle 32,32 991,991 208,208"
for y in 0 1 2 3 4; do
  for x in 0 1 2 3 4; do
    colour='#342822'
    if [[ ${rows[y]:x:1} == '#' ]]; then colour='#e0945a'; fi
    draw+=" fill '$colour' ellipse $((224 + 144 * x)),$((224 + 144 * y)) 52,52 0,360"
  done
done
convert -size 1024x1024 xc:none -draw "$draw" -resize 256x256 -depth 8 -strip app/internal/desktop/icon.png
