package top

import (
	"fmt"
	"image"
	"image/color"
	"strings"
)

// shades stand in for colour, from dark to light.
var shades = []rune(" ░▒▓█")

// drawing keeps the last picture that was drawn, since most redraws do not change it.
type drawing struct {
	picture  image.Image
	room     size
	hasColor bool
	lines    []string
}

func (d *drawing) of(picture image.Image, room size, hasColor bool) []string {
	if d.picture != picture || d.room != room || d.hasColor != hasColor {
		*d = drawing{picture, room, hasColor, drawPicture(picture, room, hasColor)}
	}
	return d.lines
}

// drawPicture centres the picture in the room, with two pixels to a cell, one above the other.
func drawPicture(picture image.Image, room size, hasColor bool) []string {
	whole := picture.Bounds()
	scale := min(float64(room.width)/float64(whole.Dx()), float64(2*room.height)/float64(whole.Dy()))
	columns, rows := max(1, int(scale*float64(whole.Dx())+0.5)), max(1, int(scale*float64(whole.Dy())/2+0.5))
	pixel := func(x, y int) color.RGBA {
		left, top := x*whole.Dx()/columns, y*whole.Dy()/(2*rows)
		right, bottom := max(left+1, (x+1)*whole.Dx()/columns), max(top+1, (y+1)*whole.Dy()/(2*rows))
		return average(picture, image.Rect(left, top, right, bottom).Add(whole.Min))
	}
	var lines []string
	for range (room.height - rows) / 2 {
		lines = append(lines, blank(room.width))
	}
	margin := (room.width - columns) / 2
	for y := range rows {
		var cells strings.Builder
		for x := range columns {
			upper, lower := pixel(x, 2*y), pixel(x, 2*y+1)
			if hasColor {
				fmt.Fprintf(&cells, "\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm▀", upper.R, upper.G, upper.B, lower.R, lower.G, lower.B)
			} else {
				cells.WriteRune(shades[(lightness(upper)+lightness(lower))*len(shades)/512])
			}
		}
		if hasColor {
			cells.WriteString("\x1b[m")
		}
		lines = append(lines, blank(margin)+cells.String()+blank(room.width-columns-margin))
	}
	return lines
}

func average(picture image.Image, area image.Rectangle) color.RGBA {
	var red, green, blue uint32
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			r, g, b, _ := picture.At(x, y).RGBA()
			red, green, blue = red+r>>8, green+g>>8, blue+b>>8
		}
	}
	count := uint32(area.Dx() * area.Dy())
	return color.RGBA{uint8(red / count), uint8(green / count), uint8(blue / count), 0xFF}
}

func lightness(c color.Color) int { return int(color.GrayModel.Convert(c).(color.Gray).Y) }
