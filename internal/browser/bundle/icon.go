package bundle

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
)

var iconSizes = []int{16, 32, 48, 128}

func iconName(size int) string { return fmt.Sprintf("icon-%d.png", size) }

// icon draws a white T, whose stem is a wire that ends in a plug, on a purple tile. That shows on light and dark toolbars.
func icon(size int) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	for at := range size * size {
		x, y := (float64(at%size)+0.5)/float64(size), (float64(at/size)+0.5)/float64(size)
		// cover is how much of the pixel a centred, rounded box at that height fills.
		cover := func(cy, halfWidth, halfHeight, radius float64) float64 {
			distance := math.Hypot(max(math.Abs(x-0.5)-halfWidth+radius, 0), max(math.Abs(y-cy)-halfHeight+radius, 0)) - radius
			return min(max(0.5-distance*float64(size), 0), 1)
		}
		white := max(cover(0.28, 0.31, 0.09, 0.08), cover(0.5, 0.06, 0.22, 0.05), cover(0.72, 0.13, 0.13, 0.13))
		mix := func(purple float64) uint8 { return uint8(purple + (255-purple)*white) }
		picture.SetNRGBA(at%size, at/size, color.NRGBA{mix(0x5b), mix(0x3c), mix(0xc4), uint8(255 * cover(0.5, 0.5, 0.5, 0.22))})
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // writing to memory cannot fail
	return encoded.Bytes()
}
