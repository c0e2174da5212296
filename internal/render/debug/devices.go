package debug

import (
	"strings"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/words"
)

// Device is a phone or a tablet, with the size of its screen in CSS pixels.
type Device struct {
	Name          string
	Width, Height int
	Scale         float64
	// UserAgent has {version} for the browser's own.
	UserAgent string
}

func safari(system string) string {
	return "Mozilla/5.0 (" + system + " 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
}

const android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{version} Mobile Safari/537.36"

// DeviceNamed ignores letter case and spaces.
func DeviceNamed(typed string) (Device, error) {
	iPhone, iPad := safari("iPhone; CPU iPhone OS"), safari("iPad; CPU OS")
	plain := func(name string) string {
		return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name))
	}
	var names []string
	for _, d := range []Device{
		{"iPhone SE", 375, 667, 2, iPhone}, {"iPhone 13", 390, 844, 3, iPhone}, {"iPhone 14", 390, 844, 3, iPhone}, {"iPhone 15", 393, 852, 3, iPhone},
		{"iPhone 15 Pro", 393, 852, 3, iPhone}, {"iPhone 15 Pro Max", 430, 932, 3, iPhone}, {"iPhone 16", 393, 852, 3, iPhone},
		{"Pixel 7", 412, 915, 2.625, android}, {"Pixel 8", 412, 915, 2.625, android}, {"Galaxy S24", 360, 780, 3, android},
		{"iPad", 820, 1180, 2, iPad}, {"iPad mini", 744, 1133, 2, iPad}, {"iPad Pro", 1024, 1366, 2, iPad},
	} {
		if names = append(names, d.Name); plain(d.Name) == plain(typed) {
			return d, nil
		}
	}
	return Device{}, api.Errorf(api.CodeBadRequest, "There is no device %s.", words.Quote(typed)).WithHint("There are %s. With width and height, one of them has any size.", strings.Join(names, ", "))
}
