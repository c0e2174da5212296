package debug

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/tabwire/tabwire/api"
)

const (
	// Changes within a cell of each other are one region.
	cell = 12
	// tolerance is how far a channel, of 0xffff, may differ between two renderings of the same thing.
	tolerance  = 0x0400
	maxRegions = 20
)

// Compare says where two pictures differ, in pixels divided by scale.
func Compare(before, after image.Image, scale float64) api.Comparison {
	result, changed := api.Comparison{Regions: []api.Box{}}, map[image.Point]image.Rectangle{}
	whole, common := before.Bounds().Union(after.Bounds()), before.Bounds().Intersect(after.Bounds())
	if whole != common {
		result.Notes = []string{fmt.Sprintf("Its size has changed from %v to %v.", before.Bounds().Size(), after.Bounds().Size())}
	}
	count := 0
	for y := range whole.Dy() {
		for x := range whole.Dx() {
			if at := image.Pt(x, y); !at.In(common) || differs(before, after, at) {
				count++
				changed[at.Div(cell)] = changed[at.Div(cell)].Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	regions := joined(changed)
	slices.SortFunc(regions, func(a, b image.Rectangle) int {
		return cmp.Or(b.Dx()*b.Dy()-a.Dx()*a.Dy(), a.Min.Y-b.Min.Y, a.Min.X-b.Min.X)
	})
	if len(regions) > maxRegions {
		result.Notes, regions = append(result.Notes, fmt.Sprintf("%d smaller regions are left out.", len(regions)-maxRegions)), regions[:maxRegions]
	}
	slices.SortFunc(regions, func(a, b image.Rectangle) int { return cmp.Or(a.Min.Y-b.Min.Y, a.Min.X-b.Min.X) })
	css := func(pixels int) float64 { return math.Round(float64(pixels) / scale) }
	for _, r := range regions {
		result.Regions = append(result.Regions, api.Box{X: css(r.Min.X), Y: css(r.Min.Y), Width: css(r.Dx()), Height: css(r.Dy())})
	}
	result.Percent = math.Ceil(1e4*float64(count)/float64(max(whole.Dx()*whole.Dy(), 1))) / 100
	return result
}

func differs(before, after image.Image, at image.Point) bool {
	r1, g1, b1, _ := before.At(at.X, at.Y).RGBA()
	r2, g2, b2, _ := after.At(at.X, at.Y).RGBA()
	apart := func(a, b uint32) uint32 { return max(a, b) - min(a, b) }
	return max(apart(r1, r2), apart(g1, g2), apart(b1, b2)) > tolerance
}

// joined takes the cells, and gives the bounds of each group that touches.
func joined(cells map[image.Point]image.Rectangle) (regions []image.Rectangle) {
	for start := range cells {
		var region image.Rectangle
		for queue := []image.Point{start}; len(queue) > 0; queue = queue[1:] {
			if bounds, isChanged := cells[queue[0]]; isChanged {
				delete(cells, queue[0])
				region = region.Union(bounds)
				for i := range 9 {
					queue = append(queue, queue[0].Add(image.Pt(i%3-1, i/3-1)))
				}
			}
		}
		regions = append(regions, region)
	}
	return regions
}
