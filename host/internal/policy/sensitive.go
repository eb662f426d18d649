package policy

// noteSensitive keeps the texts of the call that the log must mask.
func (j *judge) noteSensitive(d *Decision) {
	for _, step := range j.Steps {
		d.sensitive = append(d.sensitive, step.Credentials...)
	}
}

// SensitiveTexts returns the parts of a decided call that the analysis knows to be credentials.
func SensitiveTexts(d *Decision) []string { return d.sensitive }
