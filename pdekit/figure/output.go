package figure

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

const pngDPI = 300

// svgRepairs adjusts gonum/plot's markup. Each pattern holds a character that it escapes in text, so none can match a user's.
var svgRepairs = strings.NewReplacer(
	`<svg `, `<svg text-rendering="geometricPrecision" style="max-width:100%;height:auto" stroke-linejoin="round" `,
	`"font-family:Liberation Sans;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`, // these share their widths
	`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
)

// SVG returns the figure as an SVG document that needs no script and no other file.
// It takes at most 2 MB: a figure with too many shapes for that is embedded as an image.
func (f Figure) SVG() (string, error) {
	if err := f.check(); err != nil {
		return "", err
	}
	return f.layOut().within(func(size vg.Point, draw func(vg.CanvasSizer)) (string, error) {
		c := vgsvg.New(size.X, size.Y)
		draw(c)
		document, err := encode(c)
		return svgRepairs.Replace(document), err
	})
}

// Save writes the figure to a file that ends in .svg, .png or .pdf. A PNG has 300 dots an inch, and a PDF holds its text as outlines.
// A PDF has the same limit on its size as an SVG.
func (f Figure) Save(path string) error {
	if err := f.check(); err != nil {
		return err
	}
	render, known := map[string]func() (string, error){".svg": f.SVG, ".png": f.png, ".pdf": f.pdf}[strings.ToLower(filepath.Ext(path))]
	if !known {
		return fmt.Errorf("cannot tell a format from the name %q: end it in .svg, .png or .pdf", path)
	}
	document, err := render()
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(document), 0o666)
}

func (f Figure) png() (string, error) {
	pg := f.layOut()
	return encode(vgimg.PngCanvas{Canvas: pg.pixels(pg.size, pngDPI)})
}

func (f Figure) pdf() (string, error) {
	return f.layOut().within(func(size vg.Point, draw func(vg.CanvasSizer)) (string, error) {
		c := vgpdf.New(size.X, size.Y)
		draw(outlined{pdfCanvas{c}})
		return encode(c)
	})
}

func encode(canvas io.WriterTo) (string, error) {
	var document bytes.Buffer
	_, err := canvas.WriteTo(&document)
	return document.String(), err
}

// pdfCanvas corrects two faults of vgpdf.
type pdfCanvas struct{ *vgpdf.Canvas }

// DrawImage implements vg.Canvas. vgpdf draws images upside down.
func (c pdfCanvas) DrawImage(r vg.Rectangle, img image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: r.Min.Y + r.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(r, img)
}

// SetColor implements vg.Canvas. vgpdf forgets that colours come multiplied by their opacity, and so darkens faded ones.
func (c pdfCanvas) SetColor(colour color.Color) {
	if faded, ok := colour.(color.NRGBA); ok {
		colour = color.RGBA(faded)
	}
	c.Canvas.SetColor(colour)
}
