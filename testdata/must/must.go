// Package must shortens the steps of a test that are not what it checks. An error there is a panic.
package must

// Get is the value of a call that has to succeed.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}

// Do takes the error of a call that has to succeed.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}
