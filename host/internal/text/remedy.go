package text

// A Remedied error knows what the user can do about it.
type Remedied struct {
	Cause error
	// Remedy is an order in lower case, such as "run `cchost init`".
	Remedy string
}

func (e Remedied) Error() string { return e.Cause.Error() + "; " + e.Remedy }

func (e Remedied) Unwrap() error { return e.Cause }
