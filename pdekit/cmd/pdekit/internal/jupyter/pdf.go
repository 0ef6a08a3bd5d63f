package jupyter

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
)

// BrowserRemedy tells a user who has no browser to print with how to get one.
const BrowserRemedy = "install Chromium or Google Chrome, or name one in PDEKIT_BROWSER, or print the HTML report from any browser"

// printLimit ends a browser that hangs.
const printLimit = 10 * time.Minute

// FindBrowser returns the path of a browser that can print a PDF: the one that PDEKIT_BROWSER names, or else the first found.
func FindBrowser() (string, error) {
	if named := os.Getenv("PDEKIT_BROWSER"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("PDEKIT_BROWSER names no program: %w", err)
		}
		return path, nil
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("a PDF needs a browser, and none was found: " + BrowserRemedy)
}

// printPDF prints a page to the file out, with an empty profile and no name resolved. It may leave files in work, which is an absolute path.
func printPDF(ctx context.Context, browser, text, work, out string) error {
	page, pdf := filepath.Join(work, "print.html"), filepath.Join(work, "print.pdf")
	// A relative link would be printed as a path into work.
	if err := os.WriteFile(page, []byte(relink(text, func(string) string { return "" })), 0o600); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, printLimit)
	defer cancel()
	args := []string{
		"--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + filepath.Join(work, "profile"),
		// Virtual time stands still while scripts work, so equations are set first however slow the machine.
		"--virtual-time-budget=60000", "--no-pdf-header-footer", "--generate-pdf-document-outline", "--print-to-pdf=" + pdf,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium will not start as root without it.
	}
	_, err := setup.Output(ctx, setup.Command(ctx, browser, append(args, (&url.URL{Scheme: "file", Path: page}).String())...))
	if err == nil {
		_, err = os.Stat(pdf)
	}
	if err != nil {
		return fmt.Errorf("%s printed no PDF: %w\nName another browser in PDEKIT_BROWSER, or leave out --pdf", browser, err)
	}
	return os.Rename(pdf, out)
}
