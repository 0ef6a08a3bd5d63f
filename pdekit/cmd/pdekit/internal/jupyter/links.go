package jupyter

import (
	"html"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
)

var linkElement = regexp.MustCompile(`<a href="([^"]*)"`)

// relink passes each link to a file by a relative path through change. One for which that gives "" becomes plain text.
func relink(page string, change func(target string) string) string {
	return linkElement.ReplaceAllStringFunc(page, func(element string) string {
		link, err := url.Parse(html.UnescapeString(linkElement.FindStringSubmatch(element)[1]))
		if err != nil || link.IsAbs() || link.Host != "" || link.Path == "" {
			return element
		}
		if link.Path = change(link.Path); link.Path == "" {
			return "<a"
		}
		return `<a href="` + html.EscapeString(link.String()) + `"`
	})
}

// toReports leads a link from one notebook to another to that one's report, or nowhere if it has none.
func toReports(from Notebook, reported []Notebook) func(target string) string {
	return func(target string) string {
		if path.Ext(target) != ".ipynb" {
			return target
		}
		for _, n := range reported {
			if filepath.Clean(n.Path) == filepath.Join(filepath.Dir(from.Path), target) {
				return n.Name() + ".html"
			}
		}
		return ""
	}
}
