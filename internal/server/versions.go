package server

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// replyVersion answers with a value, and with its version as the ETag.
func (r *request) replyVersion(status int, value any, version string) error {
	r.w.Header().Set("ETag", strconv.Quote(version))
	return writeJSON(r.w, status, value)
}

// saw refuses a request whose If-Match does not name a subject's version. One without the header is not conditional.
func (r *request) saw(subject, version string) error {
	tags := r.Header.Values("If-Match")
	if tags == nil || slices.ContainsFunc(strings.Split(strings.Join(tags, ","), ","), func(tag string) bool {
		tag = strings.Trim(strings.TrimPrefix(strings.TrimSpace(tag), "W/"), `"`) // A proxy that compresses makes a tag weak.
		return tag == version || tag == "*"
	}) {
		return nil
	}
	return refuse(http.StatusPreconditionFailed, "the %s has changed since you saw it", subject)
}
