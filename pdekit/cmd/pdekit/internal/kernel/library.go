package kernel

import (
	"context"
	"maps"
	"strings"
)

// compileLibrary fills the build cache with the packages that cells use, and returns the import
// path for each name that they may use without an import. Where names clash, pdekit's packages come
// before the prelude's and those before the standard library's.
func (c Checkout) compileLibrary(ctx context.Context, xla bool) (map[string]string, error) {
	prelude, err := c.runGo(ctx, xla, "list", "-f", `{{join .Imports " "}}`, thisPackage+"/prelude")
	if err != nil {
		return nil, err
	}
	// With -e, a package that does not compile is reported by the cell that uses it.
	const format = "-f={{.Name}} {{.ImportPath}}"
	standard, err := c.runGo(ctx, xla, "list", "-find", format, "std")
	if err != nil {
		return nil, err
	}
	own, err := c.runGo(ctx, xla, "list", "-e", "-find", format, "./...")
	if err != nil {
		return nil, err
	}
	wanted := strings.Fields(prelude)
	for _, path := range byName(own) {
		wanted = append(wanted, path)
	}
	compiled, err := c.runGo(ctx, xla, append([]string{"list", "-e", "-export", format}, wanted...)...)
	if err != nil {
		return nil, err
	}
	known := byName(standard)
	maps.Copy(known, byName(compiled))
	maps.Copy(known, byName(own))
	return known, nil
}

// byName reads lines of a package's name and its path. It leaves out the packages that a cell cannot
// import, and the names that several packages share.
func byName(listing string) map[string]string {
	paths, counts := map[string]string{}, map[string]int{}
	for line := range strings.Lines(listing) {
		name, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if path != "" && name != "main" && !strings.Contains("/"+path+"/", "/internal/") && !strings.HasPrefix(path, "vendor/") {
			paths[name] = path
			counts[name]++
		}
	}
	maps.DeleteFunc(paths, func(name, _ string) bool { return counts[name] > 1 })
	return paths
}
