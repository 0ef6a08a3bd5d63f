package table

// Text is plain text as a value that a notebook can show, for the prose among a report's tables and figures.
type Text string

// String returns the text.
func (t Text) String() string { return string(t) }
