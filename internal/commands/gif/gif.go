// Package gif makes an animated GIF out of screenshots.
package gif

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"maps"
	"slices"
)

// Delays, in hundredths of a second.
const (
	frameDelay = 100
	lastDelay  = 250
)

var markColor = color.RGBA{R: 0xe0, B: 0x40, A: 0xff}

// Frame is one screenshot, and where it was clicked next.
type Frame struct {
	PNG   []byte
	Click *image.Point
}

// Encode makes a GIF of the first frame's size.
func Encode(frames []Frame) ([]byte, error) {
	var animation gif.GIF
	var canvas *image.RGBA
	for _, frame := range frames {
		shot, err := png.Decode(bytes.NewReader(frame.PNG))
		if err != nil {
			return nil, err
		}
		if canvas == nil {
			canvas = image.NewRGBA(shot.Bounds())
		}
		draw.Draw(canvas, canvas.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(canvas, canvas.Rect, shot, image.Point{}, draw.Src)
		if frame.Click != nil {
			drawRing(canvas, *frame.Click)
		}
		animation.Image, animation.Delay = append(animation.Image, reduce(canvas)), append(animation.Delay, frameDelay)
	}
	animation.Delay[len(frames)-1] = lastDelay
	var out bytes.Buffer
	err := gif.EncodeAll(&out, &animation)
	return out.Bytes(), err
}

func drawRing(canvas *image.RGBA, centre image.Point) {
	const inner, outer = 11, 15
	for y := -outer; y <= outer; y++ {
		for x := -outer; x <= outer; x++ {
			if distance := x*x + y*y; distance >= inner*inner && distance <= outer*outer {
				canvas.SetRGBA(centre.X+x, centre.Y+y, markColor)
			}
		}
	}
}

// reduce keeps the 255 commonest colours, which suits pages: most of their area is flat.
func reduce(canvas *image.RGBA) *image.Paletted {
	type bucket struct {
		count int
		color color.RGBA
		index uint8
	}
	buckets := map[int]*bucket{}
	keyAt := func(i int) int {
		return int(canvas.Pix[i]>>3)<<10 | int(canvas.Pix[i+1]>>3)<<5 | int(canvas.Pix[i+2]>>3)
	}
	for i := 0; i < len(canvas.Pix); i += 4 {
		if buckets[keyAt(i)] == nil {
			buckets[keyAt(i)] = &bucket{color: color.RGBA{canvas.Pix[i], canvas.Pix[i+1], canvas.Pix[i+2], 0xff}}
		}
		buckets[keyAt(i)].count++
	}
	ranked := slices.SortedFunc(maps.Values(buckets), func(a, b *bucket) int { return cmp.Compare(b.count, a.count) })
	palette := color.Palette{markColor}
	for _, common := range ranked[:min(len(ranked), 255)] {
		palette = append(palette, common.color)
	}
	for _, b := range ranked {
		b.index = uint8(palette.Index(b.color))
	}
	reduced := image.NewPaletted(canvas.Rect, palette)
	for i := range reduced.Pix {
		reduced.Pix[i] = buckets[keyAt(4*i)].index
	}
	return reduced
}
