package desktop

import (
	"bytes"
	"image"
	_ "image/gif" // for image.Decode
	_ "image/jpeg"
	"image/png"

	"github.com/tabwire/tabwire/api"
)

const maxPixels = 50_000_000

// Content is what a clipboard holds: an image, or HTML, text or both.
type Content struct {
	Text, HTML string
	PNG        []byte
}

// NewContent checks the parameters. The note says what a conversion has lost.
func NewContent(p api.ClipboardWriteParams) (content Content, note string, err error) {
	content = Content{Text: p.Text, HTML: p.HTML, PNG: p.ImageBase64}
	if hasText, hasImage := p.Text+p.HTML != "", len(p.ImageBase64) > 0; hasText == hasImage {
		return content, "", api.Errorf(api.CodeBadRequest, "The clipboard takes either text or an image.").WithHint("Give text, html or both; or give imageBase64 alone.")
	} else if hasText {
		return content, "", nil
	}
	unreadable := api.Errorf(api.CodeBadRequest, "imageBase64 is not a whole PNG, JPEG or GIF.").WithHint("Give the file's bytes in base64.")
	size, format, err := image.DecodeConfig(bytes.NewReader(p.ImageBase64))
	if err != nil {
		return content, "", unreadable
	}
	if size.Width*size.Height > maxPixels {
		return content, "", api.Errorf(api.CodeTooLarge, "The image has over %d megapixels.", maxPixels/1_000_000).WithHint("Scale it down, or upload it with file.set.")
	}
	picture, _, err := image.Decode(bytes.NewReader(p.ImageBase64))
	if err != nil {
		return content, "", unreadable
	}
	if format == "gif" {
		note = "Only the GIF's first frame is kept. For an animation, use file.set."
	}
	if format != "png" {
		var encoded bytes.Buffer
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
		content.PNG = encoded.Bytes()
	}
	return content, note, err
}

// richest picks one form, since the helpers offer only one at a time.
func (c Content) richest() (mimeType string, data []byte) {
	switch {
	case len(c.PNG) > 0:
		return "image/png", c.PNG
	case c.HTML != "":
		return "text/html", []byte(c.HTML)
	}
	return "text/plain", []byte(c.Text)
}
